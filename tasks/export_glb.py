"""Write the animated character as a GLB."""

from pathlib import Path

from vidanimator.character.animation import Animation
from vidanimator.character.upright import Character
from vidanimator.formats.glb import write_glb
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_glb(character.mesh, animation, file)
