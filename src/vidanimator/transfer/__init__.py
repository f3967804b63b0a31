"""From a human's motion to a character's. Private."""
