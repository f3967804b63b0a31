"""Stand the mesh upright on the floor."""

from vidanimator.character.mesh import Mesh
from vidanimator.character.upright import Character, stand_upright
from vidanimator.reporting import Reporter


def run(reporter: Reporter, mesh: Mesh, axes: tuple[str, str], height: float | None) -> Character:
    return stand_upright(mesh, *axes, height)
