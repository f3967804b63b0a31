import struct

import numpy as np
import pytest
import trimesh
from PIL import Image

from vidanimator.errors import InputError
from vidanimator.formats.meshes import read_mesh

ENCODINGS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
HOUSE = [(1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 0), (0.5, 2, 0)]  # a unit square, and a roof of half its area
SHAPES = {"triangles": [(0, 1, 2), (0, 2, 3), (1, 4, 2)], "mixed": [(0, 1, 2, 3), (1, 4, 2)], "one": [(0, 1, 4, 2, 3)]}


def ply(encoding, polygons, points=HOUSE, look="vertex colours", comment="café"):
    def row(kinds, *values):
        order = ENCODINGS[encoding]
        return struct.pack(order + kinds, *values) if order else " ".join(map(str, values)).encode() + b"\n"

    colour = [f"property uchar {name}" for name in ("red", "green", "blue")]
    header = ["ply", f"format {encoding} 1.0", f"comment {comment}", f"element vertex {len(points)}"]
    header += [f"property float {axis}" for axis in "xyz"] + colour * (look == "vertex colours")
    header += [f"element face {len(polygons)}", "property list uchar int vertex_indices"]
    header += {"face colours": colour, "texture": ["property list uchar float texcoord"]}.get(look, [])
    rows = [row("fffBBB", *x, 255, 188, 0) if look == "vertex colours" else row("fff", *x) for x in points]
    for corners in polygons:
        uvs = [value / 2 for corner in corners for value in points[corner][:2]]
        extra = {"face colours": ("BBB", 255, 188, 0), "texture": (f"B{len(uvs)}f", len(uvs), *uvs)}.get(look, ("",))
        rows.append(row(f"B{len(corners)}i{extra[0]}", len(corners), *corners, *extra[1:]))
    return "\n".join([*header, "end_header\n"]).encode("latin-1") + b"".join(rows)


def read(path, data):
    path.write_bytes(data)
    return read_mesh(path)


def area(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).area


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("shape", SHAPES)
def test_ply_keeps_its_area_and_colours(tmp_path, encoding, shape):
    for look in "vertex colours", "face colours":
        mesh = read(tmp_path / "a.ply", ply(encoding, SHAPES[shape], look=look))
        assert area(mesh) == pytest.approx(1.5)
        assert np.abs(mesh.colours - (1, 0.5, 0, 1)).max() < 0.01


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_keeps_meshlabs_texture(tmp_path, encoding):
    Image.new("RGB", (2, 2), "red").save(tmp_path / "scan.png")
    mesh = read(tmp_path / "a.ply", ply(encoding, SHAPES["mixed"], look="texture", comment="TextureFile Scan.PNG"))
    assert mesh.images[mesh.materials[0].maps[0].image] == (tmp_path / "scan.png").read_bytes()
    assert mesh.uvs[0] == pytest.approx(mesh.vertices[:, :2] * (0.5, -0.5) + (0, 1))


@pytest.mark.parametrize("first", b"\n\r")
def test_binary_ply_may_start_with_a_byte_that_looks_like_a_line_break(tmp_path, first):
    (x,) = struct.unpack("<f", bytes([first, 0, 0x80, 0x3F]))
    data = ply("binary_little_endian", SHAPES["mixed"], [(x, 0, 0), *HOUSE[1:]])
    assert area(read(tmp_path / "a.ply", data)) == pytest.approx(1.5, abs=1e-4)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("shape", ["triangles", "mixed"])
@pytest.mark.parametrize("lost", [3, 4, 9, 30])
def test_cut_off_ply_is_refused(tmp_path, encoding, shape, lost):
    with pytest.raises(InputError, match=r"cut short|damaged"):
        read(tmp_path / "a.ply", ply(encoding, SHAPES[shape])[:-lost])


def test_stl_as_exporters_write_it(tmp_path):
    box = trimesh.creation.box((1, 2, 3))
    binary, text = box.export(file_type="stl"), box.export(file_type="stl_ascii").encode()
    for data in binary, b"solid" + binary[5:] + b"\0\0", text, text.upper().replace(b"\n", b"\r\n"):
        assert area(read(tmp_path / "a.stl", data)) == pytest.approx(22)
    for data in binary[:-20], text[:-200]:
        with pytest.raises(InputError, match="cut short"):
            read(tmp_path / "a.stl", data)
    with pytest.raises(InputError, match="2,000,000"):
        read(tmp_path / "a.stl", bytes(80) + struct.pack("<I", 2_000_001) + bytes(50 * 2_000_001))
