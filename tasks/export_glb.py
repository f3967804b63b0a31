"""Write the animated character as a GLB."""

from pathlib import Path

from vidanimator.formats.gltf.writer import write_glb
from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_glb(character.mesh, animation, file)
