from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.figures import dancing, held
from vidanimator.body.contacts import foot_contacts
from vidanimator.body.skeleton import INDEX
from vidanimator.capture.resample import resample_motion
from vidanimator.edits.patches import PosePatch
from vidanimator.edits.pose import apply_pose_patches

ARM = INDEX["LeftArm"]


def about(axis, degrees):
    return Rotation.from_rotvec(np.eye(3)[axis] * degrees, degrees=True).as_matrix()


def turn(motion, frame):
    return Rotation.from_quat(motion.rotations[frame, ARM]).as_matrix()


def test_rotate_adds_turns_about_the_joints_own_x_then_y_then_z():
    edited = apply_pose_patches(dancing(), [PosePatch(2, "LeftArm", rotate=(10, 20, 30))])
    assert np.allclose(turn(edited, 60), turn(dancing(), 60) @ about(0, 10) @ about(1, 20) @ about(2, 30))


def test_rotation_sets_the_joint_whatever_was_captured():
    edited = apply_pose_patches(dancing(), [PosePatch(2, "LeftArm", rotation=(10, 20, 30))])
    assert np.allclose(turn(edited, 60), about(0, 10) @ about(1, 20) @ about(2, 30))


@pytest.mark.parametrize(("blend", "first", "last"), [(0, 30, 30), (0.2, 25, 35)])
def test_an_edit_fades_over_its_blend(blend, first, last):
    edited = apply_pose_patches(held(60), [PosePatch(1, "LeftArm", rotate=(0, 0, 40), blend=blend)])
    angles = np.degrees(Rotation.from_quat(edited.rotations[:, ARM]).magnitude())
    assert list(np.flatnonzero(angles > 1e-6)) == list(range(first, last + 1))
    assert angles[30] == pytest.approx(40)
    assert (np.diff(angles[:31]) >= 0).all()


def test_an_edit_keeps_its_time_when_the_clip_is_trimmed():
    patches = [PosePatch(2, "LeftArm", rotate=(0, 0, 40), translate=(0, 0.1, 0)), PosePatch(0.2, "Head", (50, 0, 0))]
    whole, trimmed = (apply_pose_patches(resample_motion(dancing(), start, None, 30), patches) for start in (None, 1))
    assert np.allclose(whole.world()[1][30:], trimmed.world()[1], atol=1e-6)


def test_translate_is_in_the_parents_frame():
    turned = held(Hips=(0, 90, 0))
    edited = apply_pose_patches(turned, [PosePatch(0, "Head", translate=(0, 0, 0.1))])
    assert np.allclose((edited.world()[1] - turned.world()[1])[0, INDEX["Head"]], [0.1, 0, 0])


def test_a_foot_lifted_slowly_and_slightly_is_not_taken_to_stand():
    edited = apply_pose_patches(held(120), [PosePatch(2, "LeftUpLeg", translate=(0, 0.03, 0), blend=1.5)])
    assert foot_contacts(edited).clearance[60] == pytest.approx([0.03, 0], abs=1e-3)
    assert foot_contacts(replace(edited, ground=None)).clearance[60, 0] < 1e-3  # as a capture's noise would be
