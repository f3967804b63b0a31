"""Write the animated character as an FBX."""

from pathlib import Path

from vidanimator.character.animation import Animation
from vidanimator.character.upright import Character
from vidanimator.formats.fbx_out import write_fbx
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_fbx(character.mesh, animation, file, reporter)
