from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from tests.figures import posed
from vidanimator.formats.obj.sequence import list_sequence
from vidanimator.formats.obj.writer import write_obj_sequence
from vidanimator.model.mesh import BASE_COLOUR, Material, TextureMap
from vidanimator.model.performance import Performance


def test_another_reader_finds_each_pose_and_the_materials(performance, tmp_path):
    character, _, animation = performance
    write_obj_sequence(animation, tmp_path / "a")
    rest, frames = list_sequence(tmp_path / "a")
    assert len(frames) == animation.lead().frames
    for file, ours in (rest, character.mesh.vertices), (frames[-1], posed(animation)[-1]):
        theirs = trimesh.load_scene(file, process=False)
        assert len(theirs.triangles) == len(character.mesh.faces)
        assert KDTree(ours[character.mesh.faces].mean(axis=1)).query(theirs.triangles.mean(axis=1))[0].max() < 1e-5
    top, legs = sorted((part.visual.material for part in theirs.geometry.values()), key=lambda x: x.image is None)
    assert top.image.getpixel((0, 0)) == (255, 128, 0)
    assert legs.diffuse[:3] / 255 == pytest.approx((0.1, 0.2, 0.6), abs=0.01)


def test_a_tint_and_a_texture_transform_are_baked_in(performance, tmp_path):
    character, _, animation = performance
    moved = {"extensions": {"KHR_texture_transform": {"scale": [2, 2], "offset": [0.25, 0]}}}
    material = Material(colour=(0.5, 1.0, 1.0, 1.0), maps=(TextureMap(BASE_COLOUR, 0, options=moved),))
    mesh = replace(character.mesh, materials=(material,), face_materials=None)
    write_obj_sequence(Performance.solo(replace(animation.actors[0], mesh=mesh)), tmp_path / "a")
    theirs = trimesh.load_mesh(tmp_path / "a/rest.obj", process=False)
    assert theirs.visual.material.image.getpixel((0, 0))[:3] == (188, 128, 0)  # half the light is 188 in sRGB
    x, y, _ = theirs.vertices.T
    assert np.abs(theirs.visual.uv - np.c_[x + 0.25, 1 - y]).max() < 1e-5
