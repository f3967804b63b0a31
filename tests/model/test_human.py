import numpy as np
import pytest
import trimesh

from vidanimator.model.human.body import load_human
from vidanimator.model.human.joints import INDEX, JOINTS, MIRROR


def test_the_human_stands_on_the_floor_in_a_t_pose_facing_forward():
    human = load_human()
    at = {name: human.joints[index] for name, index in INDEX.items()}
    assert human.vertices[:, 1].min() == pytest.approx(0, abs=1e-6)
    assert 1.6 < human.vertices[:, 1].max() < 1.9
    assert at["LeftHand"] - at["LeftArm"] == pytest.approx([0.52, 0, 0], abs=0.02)
    assert at["LeftFoot"] - at["LeftUpLeg"] == pytest.approx([0, -0.85, 0], abs=0.02)
    assert at["LeftToeBase"][2] > at["LeftFoot"][2] + 0.1
    assert human.joints[list(MIRROR)] * [-1, 1, 1] == pytest.approx(human.joints, abs=0.01)
    assert trimesh.Trimesh(human.vertices, human.faces).volume > 0.04  # negative if inside out


@pytest.mark.parametrize("name", JOINTS)
def test_each_part_holds_the_skin_near_its_joint(name):
    human = load_human()
    assert human.weights.sum(axis=1) == pytest.approx(1)
    centre = np.average(human.vertices, axis=0, weights=human.weights[:, INDEX[name]])
    assert np.linalg.norm(centre - human.joints[INDEX[name]]) < 0.27
