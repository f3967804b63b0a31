import json
import socket
import struct
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from tests.formats.test_meshes import TEXTURED, Warnings
from vidanimator.errors import InputError
from vidanimator.formats.gltf.writer import write_glb
from vidanimator.formats.mesh_files import side_files, split_gltf
from vidanimator.formats.meshes import read_mesh


@pytest.fixture
def document(performance, tmp_path):
    """A rigged character's JSON, with its buffer in a.bin."""
    write_glb(performance[0].mesh, performance[2], tmp_path / "a.glb")
    document, buffer = split_gltf((tmp_path / "a.glb").read_bytes())
    (tmp_path / "a.bin").write_bytes(buffer)
    document["buffers"][0]["uri"] = "a.bin"
    return document


def read(document, folder, *reporter):
    (folder / "a.gltf").write_text(json.dumps(document))
    return read_mesh(folder / "a.gltf", *reporter)


def test_rig_saved_in_a_pose_is_read_at_rest_with_what_its_hand_holds(performance, document, tmp_path):
    nodes, skin = document["nodes"], performance[2].skin
    hand = skin.names.index("LeftHand")
    nodes[hand]["children"] = [len(nodes)]
    nodes.append({"mesh": 0, "scale": [0.1] * 3})
    for node, turn in zip(nodes[:22], np.random.default_rng(0).uniform(-0.3, 0.3, (22, 3)), strict=True):
        node["rotation"] = Rotation.from_rotvec(turn).as_quat().tolist()
    ours, mesh = performance[0].mesh.vertices, read(document, tmp_path)
    expected = np.r_[ours, 0.1 * ours + skin.heads[hand]]
    assert KDTree(expected - expected.min(0)).query(mesh.vertices - mesh.vertices.min(0))[0].max() < 1e-4


def test_every_map_and_material_extension_reaches_the_glb(document, tmp_path):
    document["images"] = []
    for index in range(6):
        Image.new("RGB", (2, 2), (index, 0, 0)).save(tmp_path / f"{index}.png")
        document["images"].append({"uri": f"{index}.png"})
    document["textures"] = [{"source": index} for index in range(6)]
    document["materials"][0] = given = {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}},
        "normalTexture": {"index": 2, "scale": 0.5},
        "occlusionTexture": {"index": 3, "strength": 0.25},
        "emissiveTexture": {"index": 4},
        "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": {"index": 5}}},
    }
    write_glb(read(document, tmp_path), None, tmp_path / "b.glb")
    written, buffer = split_gltf((tmp_path / "b.glb").read_bytes())

    def compare(ours, theirs):
        for key, value in ours.items():
            if key == "index":
                view = written["bufferViews"][
                    written["images"][written["textures"][theirs[key]]["source"]]["bufferView"]
                ]
                assert buffer[view["byteOffset"] :][: view["byteLength"]] == (tmp_path / f"{value}.png").read_bytes()
            elif isinstance(value, dict):
                compare(value, theirs[key])
            else:
                assert theirs[key] == value

    compare(given, written["materials"][0])


def test_a_mesh_cannot_pull_in_a_url(document, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url, warnings = f"http://127.0.0.1:{server.getsockname()[1]}/far", Warnings()
        document["images"] = [{"uri": f"{url}.png"}]
        assert read(document, tmp_path, warnings).images == ()
        (tmp_path / "a.obj").write_text(TEXTURED.replace("A.MTL", f"{url}.mtl"))
        read_mesh(tmp_path / "a.obj", warnings)
        assert [url in warning for warning in warnings] == [True, True]
        document["buffers"][0]["uri"] = f"{url}.bin"
        with pytest.raises(InputError, match="needs http"):
            read(document, tmp_path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["private.txt", "link.bin"])
def test_a_buffer_must_be_a_buffer_file(document, tmp_path, name):
    (tmp_path / "a.bin").rename(tmp_path / "private.txt")
    with suppress(OSError):  # Windows lets few users make links
        (tmp_path / "link.bin").symlink_to(tmp_path / "private.txt")
    document["buffers"][0]["uri"] = name
    with pytest.raises(InputError, match=f"needs {name}"):
        read(document, tmp_path)
    assert side_files(tmp_path / "a.gltf") == []


def test_limits_are_refused_from_the_headers_alone(document, tmp_path):
    (tmp_path / "big.bmp").write_bytes(b"BM" + struct.pack("<I4xIIiiHH24x", 0, 54, 40, 8193, 8192, 1, 24))
    with pytest.raises(InputError, match=r"big\.bmp, over 8192"):
        read(document | {"images": [{"uri": "big.bmp"}]}, tmp_path)
    document["accessors"][document["meshes"][0]["primitives"][0]["indices"]]["count"] = 3 * 2_000_001
    with pytest.raises(InputError, match="more than 2,000,000 triangles"):
        read(document, tmp_path)
    with (tmp_path / "a.obj").open("wb") as file:
        file.truncate((1 << 30) + 1)
    with pytest.raises(InputError, match="larger than 1 GiB"):
        read_mesh(tmp_path / "a.obj")
