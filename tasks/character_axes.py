"""Settle the axes that the project leaves on `auto`."""

from vidanimator.model.mesh import Mesh
from vidanimator.reporting import Reporter
from vidanimator.rigging.orientation import settle_axes


def run(reporter: Reporter, mesh: Mesh, up: str, forward: str, device: str) -> tuple[str, str]:
    return settle_axes(mesh, up, forward, reporter, device)
