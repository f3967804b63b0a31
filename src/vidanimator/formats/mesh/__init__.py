"""What the mesh readers and writers share: textures, materials, normals and polygons."""
