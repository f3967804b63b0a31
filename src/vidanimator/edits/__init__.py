"""Pose patches, weight patches and the colour-weight converter. Private."""
