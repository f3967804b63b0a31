"""Write the animated character as a USDZ."""

from pathlib import Path

from vidanimator.character.animation import Animation
from vidanimator.character.upright import Character
from vidanimator.formats.usd import write_usdz
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, animation: Animation, file: Path) -> None:
    write_usdz(character.mesh, animation, file)
