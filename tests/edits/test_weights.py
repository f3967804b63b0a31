import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.figures import human
from vidanimator.edits.patches import Box, WeightPatch
from vidanimator.edits.selections import select_points
from vidanimator.edits.weights import apply_weight_patches, relabel
from vidanimator.errors import InputError
from vidanimator.model.human.body import load_human
from vidanimator.model.human.joints import INDEX, JOINTS
from vidanimator.model.mesh import Mesh
from vidanimator.rigging.upright import stand_upright


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 13_000), st.floats(0.001, 0.4), st.integers(0, len(JOINTS) - 1), st.booleans())
def test_any_edit_leaves_valid_weights_and_the_part_asked_for(centre, radius, part, scattered):
    character, rig = human()
    chosen = np.linalg.norm(character.points - character.points[centre], axis=1) < radius
    if scattered:
        chosen &= (np.arange(len(chosen)) - centre) % 3 == 0
    edited = relabel(character, rig, chosen, part)
    assert np.allclose(edited.weights.sum(axis=1), 1, atol=1e-5)
    assert edited.weights.min() >= 0
    assert (edited.labels[chosen] == part).all()
    assert (edited.labels[~chosen] == rig.labels[~chosen]).all()


def test_a_part_with_no_region_left_gets_the_whole_weight():
    character, rig = human()
    patches = [WeightPatch("LeftForeArm", from_part="LeftHand"), WeightPatch("LeftHand", from_part="Head")]
    edited = apply_weight_patches(character, rig, patches)
    assert edited.weights[character.points[:, 1].argmax(), INDEX["LeftHand"]] == pytest.approx(1)
    assert edited.labels[character.points[:, 0].argmax()] == INDEX["LeftForeArm"]


def test_the_border_is_blended_and_the_rest_untouched():
    character, rig = human()
    edited = apply_weight_patches(character, rig, [WeightPatch("Head", Box((-1, 0.7, -1), (1, 1, 1)))])
    x, y, _ = character.points.T
    just_below = (y < 0.7) & (y > 0.695) & (np.abs(x) < 0.1)
    assert edited.weights[just_below, INDEX["Head"]].mean() > 0.1
    assert np.array_equal(edited.weights[y < 0.6], rig.weights[y < 0.6])


def test_selectors_narrow_each_other():
    character, rig = human()
    chosen = select_points(character, rig, WeightPatch("Neck", Box((0, 0, -1), (1, 1, 1)), from_part="Head"))
    assert np.array_equal(chosen, (rig.labels == INDEX["Head"]) & (character.points[:, 0] >= -1e-6))


@pytest.mark.parametrize("axes", [("y", "z"), ("z", "-y")])
def test_saved_positions_mean_the_same_vertices_however_the_mesh_is_turned(tmp_path, axes):
    body = load_human()
    vertices = body.vertices * 100 + 5000  # in centimetres, far from the origin
    character = stand_upright(Mesh(vertices, body.faces), *axes)
    np.save(tmp_path / "some.npy", vertices[100:200].astype(np.float32))
    chosen = select_points(character, human()[1], WeightPatch("Head", vertices=tmp_path / "some.npy"))
    assert set(np.flatnonzero(chosen)) == set(character.welds[100:200])


@pytest.mark.parametrize(
    ("saved", "complaint"),
    [
        (np.arange(9), "not indices"),
        (np.full((4, 3), 9.0), "4 of the 4 positions"),
        (np.zeros((0, 3)), "selects nothing"),
        (np.array([{}]), "not a NumPy array of numbers"),
        (b"1,2,3", "not a NumPy array of numbers"),
    ],
)
def test_a_bad_selection_file_is_named(tmp_path, saved, complaint):
    file = tmp_path / "cape.npy"
    file.write_bytes(saved) if isinstance(saved, bytes) else np.save(file, saved)
    with pytest.raises(InputError, match=complaint) as error:
        apply_weight_patches(*human(), [WeightPatch("Head", vertices=file)])
    assert "cape.npy" in str(error.value)


def test_an_empty_box_is_an_error():
    with pytest.raises(InputError, match="selects nothing"):
        apply_weight_patches(*human(), [WeightPatch("Head", Box((-1, 1.2, -1), (1, 1.7, 1)))])
