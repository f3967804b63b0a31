from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from tests.validator import gltf_issues
from vidanimator.formats.gltf.writer import write_glb
from vidanimator.formats.mesh_files import MESH_SUFFIXES
from vidanimator.formats.meshes import read_mesh
from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.model.performance import Performance
from vidanimator.model.skeleton import Skeleton
from vidanimator.model.skin import Skin

ROOT = Path(__file__).parents[3]


def bending(mesh):
    share = np.random.default_rng(0).random((len(mesh.vertices), 1))
    bones, weights = np.tile([0, 1, 1, 0], (len(share), 1)), np.c_[1 - share, share / 2, share / 2, 0 * share]
    skeleton = Skeleton.from_positions(("Hips", "Spine"), (-1, 0), (None, None), np.array([[0, 1.0, 0], [0, 2, 0]]))
    actor = Actor(mesh, skeleton, Skin.bound_at_rest(skeleton, bones, weights))
    rotations = Rotation.random(6, rng=0).as_quat().reshape(3, 2, 4)
    return Performance.solo(actor, Clip(skeleton, 30.0, rotations, np.tile([0, 1.0, 0], (3, 2, 1)), 2.0))


def check_exports(sources, folder):
    paths = [folder / f"{source.name}.glb" for source in sources]
    for source, path in zip(sources, paths, strict=True):
        mesh = read_mesh(source)
        write_glb(bending(mesh), path)
        theirs, ours = trimesh.load_scene(path, process=False), read_mesh(path)
        assert len(theirs.triangles) == len(mesh.faces)
        assert theirs.bounds == pytest.approx(
            np.array([mesh.vertices.min(0), mesh.vertices.max(0)]), rel=1e-5, abs=1e-6
        )
        assert set(ours.images) == set(mesh.images)
        assert [len(x.maps) for x in ours.materials] == [len(x.maps) for x in mesh.materials]
    assert gltf_issues(paths) == []


def test_samples_export_whole_and_valid(tmp_path):
    check_exports([ROOT / f"src/vidanimator/samples/{name}.glb" for name in ("mascot", "dinosaur", "flower")], tmp_path)


def test_real_files_export_whole_and_valid(data, tmp_path):
    files = [*(data / "formats").rglob("*"), *(data / "characters/unrigged").rglob("*")]
    check_exports([file for file in files if file.suffix.lower() in MESH_SUFFIXES], tmp_path)
