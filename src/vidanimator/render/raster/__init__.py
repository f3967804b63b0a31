"""The compiled rasteriser: coverage, shading, shadows and textures."""
