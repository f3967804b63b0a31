"""Write the animated character as a folder of OBJ frames."""

from pathlib import Path

from vidanimator.character.animation import Animation
from vidanimator.character.upright import Character
from vidanimator.formats.obj_out import write_obj_sequence
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_obj_sequence(character.mesh, animation, file, reporter)
