"""From a video to a human's motion. Private."""
