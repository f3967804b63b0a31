"""Write the animated character as an FBX."""

from pathlib import Path

from vidanimator.formats.fbx.writer import write_fbx
from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_fbx(character.mesh, animation, file, reporter)
