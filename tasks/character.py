"""Stand the mesh upright on the floor."""

from vidanimator.model.character import Character, stand_upright
from vidanimator.model.mesh import Mesh
from vidanimator.reporting import Reporter


def run(reporter: Reporter, mesh: Mesh, axes: tuple[str, str], height: float | None) -> Character:
    return stand_upright(mesh, *axes, height)
