"""Reads binary and text STL files."""

import re
from pathlib import Path

import numpy as np

from vidanimator.character.mesh import CLAY, Mesh
from vidanimator.formats.images import ImageShelf
from vidanimator.formats.normals import distinct_rows
from vidanimator.formats.pieces import MeshFault, check_size

_HEADER = 84  # bytes
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def read_stl(path: Path, data: bytes, shelf: ImageShelf) -> Mesh:
    # Binary files may also begin with "solid". Text, read as a count, asks for more bytes than it has.
    count = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    if len(data) >= _HEADER + count * _FACET.itemsize:
        check_size(count)
        corners = np.frombuffer(data, _FACET, count, _HEADER)["corners"].reshape(-1, 3).astype(float)
    else:
        text = data.lower()
        count = text.count(b"endfacet")
        check_size(count)
        words = (word for row in re.finditer(rb"\svertex\s+(\S+)\s+(\S+)\s+(\S+)", text) for word in row.groups())
        corners = np.fromiter(map(float, words), float).reshape(-1, 3)
        if len(corners) != 3 * count or text.rfind(b"endsolid") <= text.rfind(b"endfacet"):
            raise MeshFault("is cut short or is not an STL file: export or download it again")
    if not count:
        return Mesh(corners, np.zeros((0, 3), int))
    firsts, labels = distinct_rows(corners)
    return Mesh(corners[firsts], labels.reshape(-1, 3), materials=(CLAY,))
