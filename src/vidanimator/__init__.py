"""Animate an unrigged 3D mesh with the motion of a person in a video."""
