"""Stand the mesh upright on the floor."""

from vidanimator.model.character import Character
from vidanimator.model.mesh import Mesh
from vidanimator.reporting import Reporter
from vidanimator.rigging.upright import stand_upright


def run(reporter: Reporter, mesh: Mesh, axes: tuple[str, str], height: float | None) -> Character:
    return stand_upright(mesh, *axes, height, reporter)
