"""Data and training for the rigging and orientation networks."""
