"""The elements of a PLY file, as columns. trimesh cannot read binary polygons of mixed sizes, which Blender writes."""

import re
import struct
from array import array
from typing import NamedTuple

import numpy as np

from vidanimator.formats.mesh.pieces import MeshFault, check_size

Table = dict[str, np.ndarray]  # a list's values are run together, and its lengths stand under "<name> lengths"

# The format's two names for each type, and its code in both NumPy and `struct`.
_TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "float": "f", "double": "d"}
_TYPES |= {np.dtype(code).name: code for code in _TYPES.values()}
_BYTE_ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">"}
_CUT_SHORT = "is cut short or damaged: export or download it again"


class _Property(NamedTuple):
    name: str
    kind: str  # the code of its declared type
    stored: np.dtype
    length: struct.Struct | None  # how a list's length is stored


def read_tables(data: bytes) -> tuple[Table, Table]:
    """The vertices and the faces."""
    end = re.search(rb"end_header[ \t]*(\r\n|\r|\n)", data)
    if end is None:
        raise MeshFault("has no PLY header: export it again")
    encoding, elements = _parse_header(data[: end.start()])
    check_size(elements["face"][0] if "face" in elements else 0, elements["vertex"][0])
    if "tristrips" in elements:
        raise MeshFault("holds triangle strips, which cannot be read: export it again with plain faces")
    body = data[end.end() :]
    if encoding == "ascii":  # read as a binary file in which everything is a double
        body = array("d", (float(word) for row in body.splitlines() for word in row.split())).tobytes()
    tables, at = {}, 0
    for name, (count, properties) in elements.items():
        try:
            tables[name], at = _read_element(body, at, count, properties) if count and properties else ({}, at)
        except struct.error:
            raise MeshFault(_CUT_SHORT) from None
    if encoding == "ascii" and at < len(body):
        raise MeshFault(_CUT_SHORT)
    return tables["vertex"], tables.get("face", {})


def _parse_header(header: bytes) -> tuple[str, dict[str, tuple[int, list[_Property]]]]:
    """The encoding, and each element's count and properties."""
    encoding, properties = "", list[_Property]()
    elements: dict[str, tuple[int, list[_Property]]] = {}

    def stored(name: str) -> str:
        return "=d" if encoding == "ascii" else _BYTE_ORDERS[encoding] + _TYPES[name]

    for line in header.splitlines():
        match line.decode("latin-1").split():
            case ["format", name, *_]:
                encoding = name
            case ["element", name, count]:
                elements[name] = int(count), (properties := [])
            case ["property", "list", length, kind, name]:
                properties.append(_Property(name, _TYPES[kind], np.dtype(stored(kind)), struct.Struct(stored(length))))
            case ["property", kind, name]:
                properties.append(_Property(name, _TYPES[kind], np.dtype(stored(kind)), None))
    return encoding, elements


def _read_element(body: bytes, at: int, count: int, properties: list[_Property]) -> tuple[Table, int]:
    """The element that begins at byte `at`, and where it ends."""
    if not 0 < count <= len(body):
        raise MeshFault(_CUT_SHORT)
    places, end = _row_starts(body, at, count, properties)
    if end > len(body):
        raise MeshFault(_CUT_SHORT)

    def values(kind: np.dtype, offsets: np.ndarray) -> np.ndarray:
        return np.ndarray(len(body) - kind.itemsize + 1, kind, body, strides=1)[offsets]

    table = {}
    for name, kind, stored, length in properties:
        lengths, offsets = np.ones(count, int), places
        if length:
            lengths = table[f"{name} lengths"] = values(np.dtype(length.format), places).astype(int)
            places = places + length.size
            steps = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
            offsets = np.repeat(places, lengths) + stored.itemsize * steps
        table[name], places = values(stored, offsets).astype(kind), places + stored.itemsize * lengths
    return table, end


def _row_starts(body: bytes, at: int, count: int, properties: list[_Property]) -> tuple[np.ndarray, int]:
    sizes = [(each.stored.itemsize, each.length) for each in properties]
    if not any(length for _, length in sizes):
        row = sum(size for size, _ in sizes)
        return at + row * np.arange(count), at + row * count
    starts = array("q")
    for _ in range(count):
        starts.append(at)
        for size, length in sizes:
            at += length.size + size * abs(int(length.unpack_from(body, at)[0])) if length else size
    return np.array(starts), at
