from dataclasses import replace

import numpy as np
import pytest
import trimesh

from vidanimator.errors import InputError
from vidanimator.model.axes import ORIENTATIONS
from vidanimator.model.human.body import load_human
from vidanimator.model.mesh import Mesh
from vidanimator.model.sampling import sample_surfaces
from vidanimator.model.welding import components
from vidanimator.rigging.upright import stand_upright


def balls(*centres_and_radii):
    shapes = [trimesh.creation.icosphere(2, radius).apply_translation(centre) for centre, radius in centres_and_radii]
    joined = trimesh.util.concatenate(shapes)
    return Mesh(np.array(joined.vertices), np.array(joined.faces))


def test_z_up_in_centimetres_far_from_the_origin_stands_on_the_floor():
    body = load_human()
    x, y, z = body.vertices.T
    character = stand_upright(Mesh(np.c_[x, -z, y] * 100 + 900, body.faces), "z", "-y")
    expected = (body.vertices - [(x.min() + x.max()) / 2, y.min(), (z.min() + z.max()) / 2]) * 1.7 / np.ptp(y)
    assert np.allclose(character.mesh.vertices, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("size", "unit", "height", "warnings"),
    [(0.5, None, 0.5, 0), (12, None, 1.7, 0), (12, 1, 12, 0), (15, 0.01, 0.15, 0), (180, 1, 1.7, 1), (2, 0.01, 2, 1)],
)
def test_a_mesh_keeps_its_height_unless_that_is_absurd(size, unit, height, warnings, listener):
    mesh = replace(balls(([0, 0, 0], size / 2)), metres_per_unit=unit)
    assert stand_upright(mesh, "y", "z", 4, listener).height == 4
    assert np.ptp(stand_upright(mesh, "y", "z", None, listener).mesh.vertices[:, 1]) == pytest.approx(height)
    assert len(listener.warnings) == warnings


def test_the_orientations_are_24_rotations():
    assert len({turn.tobytes() for turn in ORIENTATIONS.values()}) == 24
    assert all(np.linalg.det(turn) == pytest.approx(1) for turn in ORIENTATIONS.values())


def test_loose_triangles_weld_into_the_mesh_that_they_were():
    ball = balls(([0, 0, 0], 1))
    loose = ball.vertices[ball.faces].reshape(-1, 3) + np.random.default_rng(0).normal(0, 1e-7, (ball.faces.size, 3))
    character = stand_upright(Mesh(loose, np.arange(len(loose)).reshape(-1, 3)), "y", "z")
    assert (len(character.points), character.pieces.max()) == (len(ball.vertices), 0)


def test_pieces_are_bridged_to_their_nearest_neighbours():
    character = stand_upright(balls(([0, 0, 0], 1), ([0, 9, 0], 1), ([0, 3, 0], 1), ([0, 6, 0], 1)), "y", "z")
    assert components(len(character.points), character.edges()).max() == 0
    assert np.linalg.norm(np.diff(character.points[character.bridges], axis=1), axis=2).max() < 0.15


@pytest.mark.parametrize(("axes", "complaint"), [(("y", "-y"), "different axes"), (("z", "x"), "is flat")])
def test_axes_that_cannot_stand_are_refused(axes, complaint):
    with pytest.raises(InputError, match=complaint):
        stand_upright(Mesh(np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]), np.array([[0, 1, 2]])), *axes)


def test_samples_skip_buried_faces_and_face_outward_whatever_the_winding():
    mesh = balls(([0, 0, 0], 1), ([0, 0, 0], 0.7))
    surface = sample_surfaces(mesh.vertices, mesh.faces[:, ::-1], 300, np.random.default_rng(0))[0]
    assert np.linalg.norm(surface.points, axis=1).min() > 0.95
    assert np.sum(surface.points * surface.normals, axis=1).min() > 0.9
