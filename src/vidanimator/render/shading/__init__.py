"""Gives the rasteriser's fragments their colour."""
