"""Reads binary and text STL files, through trimesh."""

import io
from pathlib import Path

import numpy as np
from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

from vidanimator.formats.mesh.images import ImageShelf
from vidanimator.formats.mesh.normals import distinct_rows
from vidanimator.formats.mesh.pieces import MeshFault, check_size
from vidanimator.model.mesh import CLAY, Mesh

_HEADER, _FACET = 84, 50  # bytes


def read_stl(path: Path, data: bytes, shelf: ImageShelf) -> Mesh:
    # Binary files may also begin with "solid". Text, read as a count, asks for more bytes than it has.
    count = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    binary = len(data) >= _HEADER + count * _FACET
    count = count if binary else data.lower().count(b"endfacet")
    check_size(count)
    if binary:
        loaded = load_stl_binary(io.BytesIO(data[: _HEADER + count * _FACET]))  # some exporters pad the file
    else:
        loaded = load_stl_ascii(io.StringIO(data.decode("latin-1"), newline=None))
    solids = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    corners = np.concatenate([np.zeros((0, 3)), *(solid["vertices"] for solid in solids)])
    if len(corners) != 3 * count or not (count or binary):
        raise MeshFault("is cut short or is not an STL file: export or download it again")
    if not count:
        return Mesh(corners, np.zeros((0, 3), int))
    firsts, labels = distinct_rows(corners)
    return Mesh(corners[firsts], labels.reshape(-1, 3), materials=(CLAY,))
