"""Reads a character's mesh."""

from pathlib import Path

import numpy as np
import trimesh

from vidanimator.character.mesh import Mesh
from vidanimator.errors import InputError
from vidanimator.formats.normals import with_normals
from vidanimator.reporting import SILENT, Reporter


def read_mesh(path: Path, reporter: Reporter = SILENT) -> Mesh:
    """The mesh in the file's own coordinates, with node transforms applied."""
    try:
        loaded = trimesh.load_mesh(path, process=False)
    except Exception as error:
        raise InputError(f"{path} is not a readable mesh: export it again.") from error
    if not len(loaded.faces):
        raise InputError(f"{path} has no faces: export it again.")
    return with_normals(Mesh(np.array(loaded.vertices), np.array(loaded.faces)))[0]
