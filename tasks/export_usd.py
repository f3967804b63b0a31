"""Write the animated character as a USDZ."""

from pathlib import Path

from vidanimator.formats.usd.writer import write_usdz
from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_usdz(character.mesh, animation, file)
