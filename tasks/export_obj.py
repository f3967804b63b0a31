"""Write the animated character as a folder of OBJ frames."""

from pathlib import Path

from vidanimator.formats.obj.writer import write_obj_sequence
from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_obj_sequence(character.mesh, animation, file, reporter)
