import io
import json
import socket
import struct
from contextlib import suppress

import meshopt
import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from tests.formats.test_meshes import TEXTURED
from vidanimator.errors import InputError
from vidanimator.formats.gltf.writer import write_glb, write_mesh_glb
from vidanimator.formats.mesh_files import split_gltf
from vidanimator.formats.meshes import read_mesh
from vidanimator.model.mesh import BASE_COLOUR, METALLIC_ROUGHNESS


@pytest.fixture
def document(performance, tmp_path):
    """A rigged character's JSON, with its buffer in a.bin."""
    write_glb(performance[2], tmp_path / "a.glb")
    document, buffer = split_gltf((tmp_path / "a.glb").read_bytes())
    (tmp_path / "a.bin").write_bytes(buffer)
    document["buffers"][0]["uri"] = "a.bin"
    return document


def read(document, folder, *reporter):
    (folder / "a.gltf").write_text(json.dumps(document))
    return read_mesh(folder / "a.gltf", *reporter)


def test_rig_saved_in_a_pose_is_read_at_rest_with_what_its_hand_holds(performance, document, tmp_path):
    nodes, skeleton = document["nodes"], performance[2].actors[0].skeleton
    hand = skeleton.names.index("LeftHand")
    nodes[hand]["children"] = [len(nodes)]
    nodes.append({"mesh": 0, "scale": [0.1] * 3})
    for node, turn in zip(nodes[:22], np.random.default_rng(0).uniform(-0.3, 0.3, (22, 3)), strict=True):
        node["rotation"] = Rotation.from_rotvec(turn).as_quat().tolist()
    ours, mesh = performance[0].mesh.vertices, read(document, tmp_path)
    expected = np.r_[ours, 0.1 * ours + skeleton.positions[hand]]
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
    write_mesh_glb(read(document, tmp_path), tmp_path / "b.glb")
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


def test_what_hangs_under_a_hidden_node_is_left_out(document, tmp_path):
    faces, first = len(read(document, tmp_path).faces), len(document["nodes"])
    shown, hidden = ({"extensions": {"KHR_node_visibility": {"visible": visible}}} for visible in (True, False))
    document["nodes"] += [{"children": [first + 1], "mesh": 0} | hidden, {"mesh": 0} | shown, {"mesh": 0} | shown]
    document["scenes"][0]["nodes"] += [first, first + 2]
    assert len(read(document | {"extensionsRequired": ["KHR_node_visibility"]}, tmp_path).faces) == 2 * faces


def test_specular_gold_and_diffuse_red_become_a_metal_and_a_non_metal(document, tmp_path):
    def converted(**old):
        document["materials"][0] = {"extensions": {"KHR_materials_pbrSpecularGlossiness": old}}
        mesh = read(document, tmp_path)
        return mesh.materials[0], mesh.images

    gold = converted(diffuseFactor=[0, 0, 0, 1], specularFactor=[1, 0.8, 0.3], glossinessFactor=0.75)[0]
    assert (*gold.colour, gold.metallic, gold.roughness) == pytest.approx((1, 0.8, 0.3, 1, 1, 0.25), abs=1e-4)
    Image.frombytes("RGBA", (2, 1), bytes([0, 0, 0, 255, 200, 0, 0, 90])).save(tmp_path / "0.png")
    Image.frombytes("RGBA", (2, 1), bytes([255, 220, 150, 200, 56, 56, 56, 55])).save(tmp_path / "1.png")
    document |= {"images": [{"uri": "0.png"}, {"uri": "1.png"}], "textures": [{"source": 0}, {"source": 1}]}
    both, images = converted(diffuseTexture={"index": 0}, specularGlossinessTexture={"index": 1})
    base, packed = (Image.open(io.BytesIO(images[both.map(x).image])) for x in (BASE_COLOUR, METALLIC_ROUGHNESS))
    assert np.asarray(base).tolist() == [[[255, 220, 150, 255], [200, 0, 0, 90]]]
    assert np.asarray(packed)[..., 1:].tolist() == [[[55, 255], [200, 0]]]


@pytest.mark.parametrize(("extension", "version"), [("EXT", 0), ("KHR", 1)])
def test_both_versions_of_meshopt_compression_are_read(document, tmp_path, extension, version):
    plain = read(document, tmp_path)
    points = document["accessors"][document["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]
    view = document["bufferViews"][points["bufferView"]]
    rows = np.fromfile(tmp_path / "a.bin", np.uint8, view["byteLength"], offset=view["byteOffset"]).reshape(-1, 12)
    size = (tmp_path / "b.bin").write_bytes(meshopt.encode_gltf_buffer(rows, "ATTRIBUTES", version))
    document["buffers"].append({"uri": "b.bin"})
    packed = {"buffer": 1, "byteLength": size, "count": len(rows), "byteStride": 12, "mode": "ATTRIBUTES"}
    view |= {"byteOffset": 0, "extensions": {f"{extension}_meshopt_compression": packed}}
    assert np.array_equal(read(document, tmp_path).vertices, plain.vertices)
    packed["byteLength"] -= 1
    with pytest.raises(InputError, match="damaged"):
        read(document, tmp_path)


def test_a_mesh_cannot_pull_in_a_url(document, tmp_path, listener):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/far"
        document["images"] = [{"uri": f"{url}.png"}]
        assert read(document, tmp_path, listener).images == ()
        (tmp_path / "a.obj").write_text(TEXTURED.replace("A.MTL", f"{url}.mtl"))
        read_mesh(tmp_path / "a.obj", listener)
        assert ["far." in warning for warning in listener.warnings] == [True, True]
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
