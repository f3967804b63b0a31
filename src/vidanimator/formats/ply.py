"""Reads binary and text PLY files."""

import re
from array import array
from dataclasses import replace
from pathlib import Path

import numpy as np

from vidanimator.character.mesh import BASE_COLOUR, CLAY, Material, Mesh, TextureMap
from vidanimator.formats.images import ImageShelf
from vidanimator.formats.mesh_files import ply_images
from vidanimator.formats.normals import distinct_rows
from vidanimator.formats.pieces import MeshFault, check_size, display_colours, flip_v, triangulate

_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}
_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))

Property = tuple[str, np.dtype, np.dtype | None]  # its name, its type, and for a list the type of its length
Table = dict[str, np.ndarray]  # a list's values are run together, and its lengths stand under "<name> lengths"


def read_ply(path: Path, data: bytes, shelf: ImageShelf) -> Mesh:
    tables = _read_tables(data)
    vertex, face = tables["vertex"], tables.get("face", {})
    points = np.column_stack([vertex[axis] for axis in "xyz"]).astype(float)
    key = next((key for key in ("vertex_indices", "vertex_index") if key in face), None)
    if key is None:
        if "tristrips" in tables:
            raise MeshFault("holds triangle strips, which cannot be read: export it again with plain faces")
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

    images = [shelf.add_file(path.parent, name) for name in ply_images(data)] or [None]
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


def _read_tables(data: bytes) -> dict[str, Table]:
    end = re.search(rb"end_header[ \t]*(\r\n|\r|\n)", data)
    lines = [line.lower().split() for line in data[: end.start() if end else 0].decode("latin-1").splitlines()]
    encoding = next((words[1] for words in lines if words[:1] == ["format"]), None)
    if end is None or encoding is None:
        raise MeshFault("has no PLY header: export it again")

    def kind(name: str) -> np.dtype:
        return np.dtype(_TYPES.get(name, name)).newbyteorder(_ORDERS[encoding])  # type: ignore[arg-type]

    elements: list[tuple[str, int, list[Property]]] = []
    for words in lines:
        if words[:1] == ["element"]:
            elements.append((words[1], int(words[2]), []))
        elif words[:1] == ["property"]:
            elements[-1][2].append((words[-1], kind(words[-2]), kind(words[2]) if words[1] == "list" else None))
    counts = {name: count for name, count, _ in elements}
    check_size(counts.get("face", 0), counts["vertex"])

    # Once parsed, text is a binary body whose every value is a double.
    text, double = encoding == "ascii", np.dtype(float)
    body = np.fromstring(data[end.end() :], sep=" ").tobytes() if text else data[end.end() :]
    tables, offset = {}, 0
    for name, count, properties in elements:
        stored = (
            [(key, double, None if length is None else double) for key, _, length in properties] if text else properties
        )
        tables[name], offset = _read_element(body, offset, count, stored)
        tables[name] |= {key: tables[name][key].astype(declared) for key, declared, _ in properties}
    if text and offset != len(body):
        raise MeshFault("holds more values than its header lists: export it again")
    return tables


def _read_element(body: bytes, offset: int, count: int, properties: list[Property]) -> tuple[Table, int]:
    """An element's values and the offset of its end. Rows are read at once when all are shaped like the first."""
    first, _ = _read_rows(body, offset, min(count, 1), properties)
    fields: list[tuple[str, np.dtype, int]] = []
    for name, kind, length in properties:
        fields += [] if length is None else [(f"{name} lengths", length, 1)]
        fields.append((name, kind, len(first[name])))
    row = np.dtype([(name, kind, (width,)) for name, kind, width in fields])
    if count and offset + count * row.itemsize <= len(body):
        rows = np.frombuffer(body, row, count, offset)
        if all((rows[name] == first[name]).all() for name in first if name.endswith(" lengths")):
            return {name: rows[name].ravel() for name in first}, offset + count * row.itemsize
    return _read_rows(body, offset, count, properties)


def _read_rows(body: bytes, offset: int, count: int, properties: list[Property]) -> tuple[Table, int]:
    values = {name: bytearray() for name, _, _ in properties}
    lengths = {name: array("q") for name, _, length in properties if length is not None}
    for _ in range(count if properties else 0):
        for name, kind, length in properties:
            size = 1
            if length is not None:
                size = int(np.frombuffer(body, length, 1, offset)[0])
                offset += length.itemsize
                lengths[name].append(size)
            values[name] += body[offset : offset + size * kind.itemsize]
            offset += size * kind.itemsize
            if size < 0 or offset > len(body):
                raise MeshFault("is cut short: export or download it again")
    table = {name: np.frombuffer(values[name], kind) for name, kind, _ in properties}
    return table | {f"{name} lengths": np.array(sizes) for name, sizes in lengths.items()}, offset
