"""The capture stage: a skeleton's motion, fitted to one person's landmarks."""
