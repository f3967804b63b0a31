"""Writes the sample characters, unrigged."""

from pathlib import Path

import vidanimator
from training.characters.dinosaur import dinosaur
from training.characters.flower import flower
from training.characters.mascot import mascot
from vidanimator.formats.gltf.writer import write_mesh_glb

for build in mascot, dinosaur, flower:
    mesh, path = build(), Path(vidanimator.__file__).parent / "samples" / f"{build.__name__}.glb"
    write_mesh_glb(mesh, path)
    print(f"{path.name}: {len(mesh.faces):,} faces, {path.stat().st_size // 1000} KB")
