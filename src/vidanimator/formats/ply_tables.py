"""The elements of a PLY file, as columns: from trimesh or, where polygons of several sizes defeat it, from Assimp."""

import io
import re
import tempfile
from pathlib import Path
from typing import Any

import assimp_py
import numpy as np
from trimesh.exchange.ply import load_ply

from vidanimator.formats.mesh.pieces import MeshFault, check_size

Table = dict[str, np.ndarray]  # a list's values are run together, and its lengths stand under "<name> lengths"

_CUT_SHORT = "is cut short or damaged: export or download it again"


def read_tables(data: bytes) -> tuple[Table, Table]:
    """The vertices and the faces."""
    end = re.search(rb"end_header[ \t]*(\r\n|\r|\n)", data)
    if end is None:
        raise MeshFault("has no PLY header: export it again")
    # Neither library needs the comments, which may be in any encoding.
    lines = re.findall(rb"(?<![^\r\n])[ \t]*((?:format|element|property)\s[^\r\n]*)", data[: end.start()])
    counts = {line.split()[1]: int(line.split()[2]) for line in lines if line.startswith(b"element")}
    check_size(counts.get(b"face", 0), counts[b"vertex"])
    if b"tristrips" in counts:
        raise MeshFault("holds triangle strips, which cannot be read: export it again with plain faces")
    body = data[end.end() :]
    if b"ascii" in lines[0]:
        rows = [row for row in body.splitlines() if row.strip()]
        if len(rows) != sum(counts.values()):
            raise MeshFault(_CUT_SHORT)
        body = b"\n".join([*rows, b""])
    try:
        elements = load_ply(io.BytesIO(_file(lines, body)), fix_texture=False, skip_materials=True)["metadata"][
            "_ply_raw"
        ]
    except (ValueError, TypeError, IndexError):
        return _through_assimp(lines, body)
    vertex, face = _table(elements["vertex"]), _table(elements.get("face", {}))
    if (counts.get(b"face") and not face) or any(
        sizes.min() < 3 for name, sizes in face.items() if name.startswith("vertex_ind") and " " in name
    ):
        raise MeshFault(_CUT_SHORT)
    return vertex, face


def _file(header: list[bytes], body: bytes) -> bytes:
    return b"\n".join([b"ply", *header, b"end_header", body])


def _table(element: dict[str, Any]) -> Table:
    table = {}
    for name, kind in element["properties"].items() if element.get("length") else ():
        values = element["data"][name]
        values = values["f1"] if values.dtype.names else values  # a binary list comes after its length
        if "," in kind:
            table[f"{name} lengths"] = np.fromiter(
                map(len, values.reshape(1, -1) if element["length"] == 1 else values), int
            )
        table[name] = np.concatenate(values) if values.dtype == object else values.ravel()
    return table


def _through_assimp(header: list[bytes], body: bytes) -> tuple[Table, Table]:
    if any(line.split()[-1] == b"texcoord" for line in header):  # Assimp would give a seam one side's UVs
        raise MeshFault("is cut short, or has UVs on polygons of several sizes: export it again, as triangles")
    if b"binary" in header[0]:
        # Assimp skips a first byte that looks like a line break, so a byte of no meaning goes before it.
        header, body = [header[0], b"element material 1", b"property uchar padding", *header[1:]], b"\1" + body
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "mesh.ply")).write_bytes(_file(header, body))
        try:
            steps = assimp_py.Process_Triangulate | assimp_py.Process_ValidateDataStructure
            (mesh,) = assimp_py.import_file(str(copy), steps).meshes
        except RuntimeError as error:
            raise MeshFault(_CUT_SHORT) from error
    vertex: Table = {}
    for names, values in (
        ("x y z", mesh.vertices),
        ("nx ny nz", mesh.normals),
        ("red green blue", mesh.colors and mesh.colors[0]),
        ("s t", mesh.texcoords and mesh.texcoords[0]),
    ):
        if values:
            vertex.update(zip(names.split(), np.array(values).reshape(mesh.num_vertices, -1).T, strict=False))
    return vertex, {"vertex_indices": np.array(mesh.indices), "vertex_indices lengths": np.full(mesh.num_faces, 3)}
