"""The rasteriser, scenes and cameras. Private."""
