import numpy as np

from tests.figures import dancing, polished, posed, stocky
from vidanimator.capture.resample import resample_motion
from vidanimator.edits.patches import PosePatch
from vidanimator.edits.playback import adjust_playback
from vidanimator.edits.pose import apply_pose_patches
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.human.joints import MIRROR


def travelling():
    motion = resample_motion(dancing(), 0.7, 4.3, 30)
    return motion.with_root(motion.root + np.outer(motion.times, [0.5, 0, 1]))


def test_mirror_shows_each_joint_where_a_mirror_would_show_its_twin():
    motion = apply_pose_patches(travelling(), [PosePatch(2, "LeftHand", translate=(0.1, 0.05, 0))])
    mirrored = adjust_playback(motion, mirror=True)
    assert np.allclose(mirrored.world()[1], motion.world()[1][:, MIRROR] * [-1, 1, 1])


def test_in_place_takes_out_travel_and_keeps_height_and_contacts():
    motion = travelling()
    staying = adjust_playback(motion, in_place=True)
    assert np.abs(staying.root[:, ::2]).max() < 0.2 < np.abs(motion.root[:, ::2]).max()
    assert np.array_equal(staying.root[:, 1], motion.root[:, 1])
    assert np.allclose(foot_contacts(staying).still, foot_contacts(motion).still)


def test_loop_keeps_travel_and_the_middle_of_the_clip():
    motion = travelling()
    looped = adjust_playback(motion, loop=True)
    about_root = looped.world()[1] - looped.root[:, None] * [1, 0, 1]
    assert np.allclose(about_root[0], about_root[-1])
    assert np.allclose(looped.root[:, ::2], motion.root[:, ::2])
    assert np.allclose(looped.world()[1][20:-20], motion.world()[1][20:-20])


def test_a_polished_loop_closes_without_a_jolt():
    motion = adjust_playback(resample_motion(dancing(), 0.7, 4.3, 30), in_place=True, loop=True)
    frames = posed(polished(motion, *stocky()))
    assert np.allclose(frames[0], frames[-1], atol=1e-5)
    twice = np.concatenate([frames[:-1], frames])
    jolts = np.linalg.norm(np.diff(twice, 2, axis=0), axis=2).mean(axis=1)
    assert jolts[len(frames) - 2] < np.percentile(jolts, 90)
