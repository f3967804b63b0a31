"""The vertices of one frame of an OBJ sequence."""

import re
from pathlib import Path

import numpy as np
from jaxtyping import Float

from vidanimator.errors import InputError

_VERTEX = re.compile(r"^[ \t]*v[ \t]+([^#\n]*)", re.MULTILINE | re.IGNORECASE)


def read_obj_points(path: Path) -> Float[np.ndarray, "vertices 3"]:
    """Positions in the file's order, which is what the frames of a sequence share."""
    rows = _VERTEX.findall(path.read_text("utf-8-sig", errors="replace"))
    try:
        points = np.loadtxt(rows, usecols=(0, 1, 2), ndmin=2) if rows else np.zeros((0, 3))
    except ValueError as error:
        raise InputError(f"{path} has a vertex that is not three numbers; export it again.") from error
    if not np.isfinite(points).all():
        raise InputError(f"{path} has a vertex that is not finite; export it again.")
    return points
