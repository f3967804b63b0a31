"""From a human's motion to a character's, and its polish. Private."""
