"""Read the mesh file."""

from pathlib import Path

from vidanimator.formats.meshes import read_mesh
from vidanimator.model.mesh import Mesh
from vidanimator.reporting import Reporter


def run(reporter: Reporter, path: Path) -> Mesh:
    return read_mesh(path, reporter)
