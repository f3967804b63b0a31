"""Wavefront OBJ files, their materials, and folders of OBJ frames."""
