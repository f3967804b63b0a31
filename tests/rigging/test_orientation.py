import numpy as np
import pytest
import trimesh

from tests.figures import human
from vidanimator.character.axes import ORIENTATIONS
from vidanimator.character.mesh import Mesh
from vidanimator.reporting import Reporter
from vidanimator.rigging.orientation import settle_axes


class Listener(Reporter):
    def __init__(self):
        self.warnings = []

    def warn(self, message):
        self.warnings.append(message)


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
