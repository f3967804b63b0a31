"""Whatever a parser of ours is given, it answers with a usable result or an InputError, in bounded memory.

FUZZ_EXAMPLES=5000 searches further.
"""

import base64
import copy
import io
import json
import os
import tracemalloc
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests import figures
from tests.figures import transferred
from vidanimator.capture.resample import resample_motion
from vidanimator.conf.schema.patches import read_patches
from vidanimator.conf.schema.readers import Raw
from vidanimator.edits.patches import MotionPatch
from vidanimator.edits.pose import apply_pose_patches
from vidanimator.errors import InputError
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.formats.bvh.writer import write_bvh
from vidanimator.formats.gltf.writer import write_glb
from vidanimator.formats.mesh_files import split_gltf
from vidanimator.formats.meshes import read_mesh
from vidanimator.model.mesh import BASE_COLOUR, Material, TextureMap
from vidanimator.model.performance import Performance

MEMORY = 500e6  # bytes
fuzzing = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)), derandomize=True, deadline=None, database=None
)

NUMBERS = st.sampled_from([0, 1, -1, 2, 3, 7, 0.5, 1e-9, 1e-320, 5126, 10**4, 2**31, 10**12, 1e39, 1e300, 10**400])
VALUES = st.recursive(
    NUMBERS | st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
WORDS = NUMBERS.map(str) | st.sampled_from(["", "{", "}", "nan", "\n", "\\\n", "1/1/9", "JOINT a {", "Xrotation", "\0"])
OBJ = "v 0 0 0 \nv 1 0 0 \nv 1 1 0 \nv 0 1 1 \nvt 0 1 \nvn 0 0 1 \nusemtl a \nf 1/1/1 2/1/1 3/1/1 4/1/1 \nf -1 -2 -4"
PATCHES = [
    {"kind": "pose", "time": 0.1, "joint": "Head", "rotate": [0, 9, 0], "translate": [0, 0.1, 0], "blend": 0.1},
    {"kind": "reach", "time": 0.1, "joint": "LeftHand", "position": [0.3, 1, 0.2], "blend": 0.1},
    {"kind": "interpolate", "start": 0.03, "end": 0.2, "joint": "Spine", "enabled": True},
    {"kind": "offset", "joint": "LeftArm", "rotate": [0, 0, 5], "note": "wider"},
    {"kind": "weight", "part": "Head", "box": {"min": [-1, 0.7, -1], "max": [1, 1, 1]}, "vertices": "a.npy"},
]


@contextmanager
def answered():
    tracemalloc.start()
    try:
        with suppress(InputError):
            yield
        assert tracemalloc.get_traced_memory()[1] < MEMORY
    finally:
        tracemalloc.stop()


def places(tree):
    """Every (container, key) in parsed JSON."""
    for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        yield tree, key
        yield from places(tree[key])


def changed_tree(draws, tree):
    tree = copy.deepcopy(tree)
    for _ in range(draws.draw(st.integers(1, 2))):
        every = list(places(tree))
        container, key = every[draws.draw(st.randoms(use_true_random=True)).randrange(len(every))]
        container[key] = draws.draw(NUMBERS | VALUES)
        if container[key] is None:
            del container[key]
    return tree


def changed_text(draws, text):
    words = text.split(" ")
    for _ in range(draws.draw(st.integers(1, 3))):
        index = draws.draw(st.randoms(use_true_random=True)).randrange(len(words))
        _, newline, rest = words[index].partition("\n")
        words[index] = draws.draw(WORDS) + newline + rest
    return " ".join(words)


def check_mesh(path):
    with answered():
        mesh = read_mesh(path)
        assert np.isfinite(mesh.vertices).all() and np.isfinite(mesh.normals).all()
        assert mesh.vertices.shape == mesh.normals.shape == (mesh.faces.max() + 1, 3) and mesh.faces.min() == 0
        assert all(uvs.shape == (len(mesh.vertices), 2) for uvs in mesh.uvs)


def check_motion(motion):
    assert motion.frames > 0 and np.isfinite(motion.world()[1].astype(np.float32)).all()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a short BVH, and a rigged and textured glTF."""
    folder, image = tmp_path_factory.mktemp("fuzz"), io.BytesIO()
    (character, rig), motion = figures.human(), figures.held(2)
    write_bvh(motion, folder / "sound.bvh")
    Image.new("RGB", (2, 2)).save(image, "PNG")
    material = Material(maps=(TextureMap(BASE_COLOUR, 0),))
    mesh = replace(character.mesh, faces=character.mesh.faces[:20], face_materials=np.zeros(20, np.int32))
    mesh = replace(
        mesh, uvs=(mesh.vertices[:, :2].astype(np.float32),), materials=(material,), images=(image.getvalue(),)
    )
    [whole] = transferred(motion, character, rig).performers
    write_glb(Performance.solo(replace(whole.actor, mesh=mesh), *whole.clips), folder / "sound.glb")
    document, buffer = split_gltf((folder / "sound.glb").read_bytes())
    document["buffers"][0]["uri"] = "data:," + base64.b64encode(buffer).decode()
    del document["animations"], document["accessors"][12:], document["bufferViews"][12:]
    (folder / "sound.gltf").write_text(json.dumps(document))
    assert len(read_mesh(folder / "sound.gltf").images) == 1 and read_bvh(folder / "sound.bvh").frames == 2
    return folder


@fuzzing
@given(st.data())
def test_bvh(folder, draws):
    hierarchy, frames = (folder / "sound.bvh").read_text().split("MOTION")
    *header, numbers = frames.split("\n", 3)
    parts = [hierarchy, "\n".join(["MOTION", *header[1:]]), numbers]
    part = draws.draw(st.integers(0, 2))
    parts[part] = changed_text(draws, parts[part])
    (folder / "a.bvh").write_text("\n".join(parts))
    with answered():
        check_motion(resample_motion(read_bvh(folder / "a.bvh"), None, None, 30))


@fuzzing
@given(st.data())
def test_gltf(folder, draws):
    (folder / "a.gltf").write_text(json.dumps(changed_tree(draws, json.loads((folder / "sound.gltf").read_text()))))
    check_mesh(folder / "a.gltf")


@fuzzing
@given(st.data())
def test_obj(folder, draws):
    (folder / "a.obj").write_text(changed_text(draws, OBJ))
    check_mesh(folder / "a.obj")


@fuzzing
@given(st.data())
def test_patches(draws):
    with answered():
        listed = read_patches(Raw("patches", changed_tree(draws, PATCHES), Path.cwd()))
        poses = [each.patch for each in listed if isinstance(each.patch, MotionPatch)]
        check_motion(apply_pose_patches(figures.held(10), poses))
