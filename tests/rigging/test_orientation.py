import numpy as np
import pytest
import trimesh

from tests.figures import human
from tests.listener import Listener
from vidanimator.model.axes import ORIENTATIONS
from vidanimator.model.mesh import Mesh
from vidanimator.rigging.orientation import settle_axes


def settled(mesh, up="auto", forward="auto"):
    listener = Listener()
    return settle_axes(mesh, up, forward, listener), listener.warnings


def lying(axes):
    return human()[0].mesh.moved(ORIENTATIONS[axes].T, 100, np.zeros(3))


def test_an_upright_human_is_left_alone_without_a_word():
    assert settled(lying(("y", "z"))) == (("y", "z"), [])


@pytest.mark.parametrize("axes", [("z", "-y"), ("y", "-z"), ("-x", "y"), ("-y", "x")])
def test_a_turned_human_is_found_and_the_guess_reported(axes):
    found, [warning] = settled(lying(axes))
    assert found == axes
    assert f"character.up={axes[0]} character.forward={axes[1]}" in warning


def test_an_axis_that_the_user_gives_is_kept():
    assert settled(lying(("z", "x")), up="z")[0] == ("z", "x")
    assert settled(lying(("y", "z")), forward="-z")[0] == ("y", "-z")
    assert settled(lying(("y", "z")), forward="y")[0][1] == "y"


def test_a_ball_keeps_the_convention_with_a_warning():
    ball = trimesh.creation.icosphere(3)
    found, [warning] = settled(Mesh(np.array(ball.vertices), np.array(ball.faces)))
    assert found == ("y", "z") and "not clear" in warning


def with_odds(monkeypatch, likely):
    odds = {axes: likely.get(axes, 1e-9) for axes in ORIENTATIONS}
    monkeypatch.setattr("vidanimator.rigging.orientation.orientation_odds", lambda mesh, device: odds)
    return settled(lying(("y", "z")))


def test_turning_a_mesh_upside_down_takes_more_evidence_than_standing_up_a_z_up_one(monkeypatch):
    assert with_odds(monkeypatch, {("-y", "z"): 0.9, ("y", "z"): 0.1})[0] == ("y", "z")
    assert with_odds(monkeypatch, {("z", "-y"): 0.9, ("y", "z"): 0.1})[0] == ("z", "-y")


def test_doubt_between_two_facings_does_not_fall_back_on_a_third_that_is_ruled_out(monkeypatch):
    found, [warning] = with_odds(monkeypatch, {("y", "x"): 0.55, ("y", "-x"): 0.42, ("y", "z"): 0.03})
    assert found == ("y", "x") and "not clear" in warning
