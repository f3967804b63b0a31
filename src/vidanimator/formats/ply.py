"""Reads binary and text PLY files."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from vidanimator.formats.mesh.images import ImageShelf
from vidanimator.formats.mesh.normals import distinct_rows
from vidanimator.formats.mesh.pieces import display_colours, flip_v
from vidanimator.formats.mesh.polygons import triangulate
from vidanimator.formats.ply_tables import Table, read_tables
from vidanimator.model.mesh import BASE_COLOUR, CLAY, Material, Mesh, TextureMap

_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))
_TEXTURE = re.compile(r"comment\s+TextureFile[ \t]+([^\r\n]+)", re.IGNORECASE)  # MeshLab's convention


def read_ply(path: Path, data: bytes, shelf: ImageShelf) -> Mesh:
    vertex, face = read_tables(data)
    if not vertex:
        return Mesh(np.zeros((0, 3)), np.zeros((0, 3), int))
    points = np.column_stack([vertex[axis] for axis in "xyz"]).astype(float)
    key = next((key for key in ("vertex_indices", "vertex_index") if key in face), None)
    if key is None:
        return Mesh(points, np.zeros((0, 3), int))
    corners, sizes = face[key].astype(int), face[f"{key} lengths"].astype(int)
    triangles, polygons = triangulate(points, corners, sizes)
    uvs = tuple(flip_v(uv) for names in _UV_NAMES if (uv := _columns(vertex, *names)) is not None)
    mesh = Mesh(points, corners[triangles], _columns(vertex, "nx", "ny", "nz"), uvs=uvs[:1], colours=_colours(vertex))

    # MeshLab keeps UVs, and sometimes colours, with the faces.
    face_uvs, face_colours = face.get("texcoord", np.zeros(0)), _colours(face) if mesh.colours is None else None
    if len(triangles) and len(face_uvs) == 2 * len(corners):
        firsts, labels = distinct_rows(np.c_[corners, face_uvs.reshape(-1, 2)])
        mesh = mesh.reindexed(corners[firsts], labels[triangles])
        mesh = replace(mesh, uvs=(flip_v(face_uvs.reshape(-1, 2)[firsts]),))
    elif face_colours is not None:
        mesh = replace(mesh.reindexed(corners, triangles), colours=np.repeat(face_colours, sizes, axis=0))

    names = _TEXTURE.findall(data[: data.index(b"end_header")].decode(errors="surrogateescape"))
    images = [shelf.add_file(path.parent, name) for name in names] or [None]
    plain = CLAY if mesh.colours is None else Material()
    materials = [plain if x is None else Material(maps=(TextureMap(BASE_COLOUR, x),)) for x in images]
    numbers = face.get("texnumber", np.zeros(len(sizes)))[polygons].astype(np.int32).clip(0, len(materials) - 1)
    # A scan's vertex colours repeat its texture, and would darken it.
    colours = mesh.colours if None in images else None
    return replace(
        mesh, colours=colours, face_materials=numbers, materials=tuple(materials), images=tuple(shelf.images)
    )


def _columns(table: Table, *names: str) -> np.ndarray | None:
    return np.column_stack([table[name] for name in names]).astype(float) if set(names) <= set(table) else None


def _colours(table: Table) -> np.ndarray | None:
    for prefix in "", "diffuse_":
        if (values := _columns(table, prefix + "red", prefix + "green", prefix + "blue")) is not None:
            kind = table[prefix + "red"].dtype
            return display_colours(values / (1 if kind.kind == "f" else 65535 if kind.itemsize == 2 else 255))
    return None
