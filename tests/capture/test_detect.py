"""Real capture, from pixels to motion."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from training.human.sample_video import SAMPLE
from vidanimator.body.skeleton import INDEX, SIDES
from vidanimator.capture.detect import detect_landmarks
from vidanimator.capture.fit import fit_motion
from vidanimator.capture.model_files import NAMES
from vidanimator.errors import InputError
from vidanimator.formats.video_in import read_frames
from vidanimator.formats.video_out import write_mp4

LIMBS = [INDEX[side + name] for name in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot") for side in SIDES]


def pose_error(got, expected):
    """Mean millimetres between joints, after fitting scale, rotation and position in each frame."""
    errors = []
    for ours, theirs in zip(got, expected, strict=True):
        ours, theirs = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
        ours = Rotation.align_vectors(theirs, ours)[0].apply(ours)
        errors.append(np.linalg.norm(ours * np.sum(ours * theirs) / np.sum(ours**2) - theirs, axis=1))
    return 1000 * np.mean(errors)


def sample_frames(start, end):
    return [np.array(image) for _, image in read_frames(SAMPLE, start, end)]


def test_the_sample_s_wave_and_jump_are_recovered(truth, listener, capfd):
    motion = fit_motion(detect_landmarks(SAMPLE, 4.0, 7.5, None, listener), 30, listener)
    assert (motion.start, motion.frames) == (4.0, 105)
    got, expected = motion.world()[1], truth.world()[1][120:225]
    assert pose_error(got[:, LIMBS], expected[:, LIMBS]) < 45
    apart = (got - expected)[:, LIMBS]
    assert np.linalg.norm(apart - apart.mean(axis=(0, 1)) * [1, 0, 1], axis=-1).mean() < 0.07
    assert np.ptp(got[:, 0, 1]) == pytest.approx(np.ptp(expected[:, 0, 1]), abs=0.06)
    toes = [INDEX["LeftToeBase"], INDEX["RightToeBase"]]
    assert got[:, toes, 1] == pytest.approx(expected[:, toes, 1], abs=0.06)
    assert np.ptp(got[:60, toes], axis=0).max() < 0.05  # planted through the wave and the squat
    assert not listener.warnings
    assert capfd.readouterr() == ("", "")


def test_the_larger_person_is_followed_through_black_frames(tmp_path):
    frames = sample_frames(4.0, 5.0)
    frames = [np.hstack([np.pad(frame[::2, ::2], ((320, 0), (0, 0), (0, 0)), "edge"), frame]) for frame in frames]
    frames[24:26] = [0 * frames[0]] * 2
    write_mp4(frames, 30, tmp_path / "two.mp4")
    marks = detect_landmarks(tmp_path / "two.mp4", None, None)
    assert list(np.flatnonzero(~marks.found)) == [24, 25]
    assert marks.image[marks.found, :, 0].min() > 320


def test_a_clip_with_nobody_in_it_is_refused(tmp_path):
    write_mp4([frame[:, :100].copy() for frame in sample_frames(0, 0.5)], 30, tmp_path / "hall.mp4")
    with pytest.raises(InputError, match=r"Nobody was found in .*hall\.mp4"):
        detect_landmarks(tmp_path / "hall.mp4", None, None)


def test_missing_and_wrong_models_are_named(tmp_path):
    with pytest.raises(InputError, match=r"pose_detection\.tflite is missing"):
        detect_landmarks(SAMPLE, None, None, tmp_path)
    for name in NAMES:
        (tmp_path / name).write_text("Not a model at all.")
    with pytest.raises(InputError, match=r"pose_detection\.tflite is not the BlazePose model"):
        detect_landmarks(SAMPLE, None, None, tmp_path)


def test_a_real_walk_matches_its_markers(data):
    video = data / "videos/measured/opencap_walk.mp4"
    motion = fit_motion(detect_landmarks(video, None, None), 30)
    table = np.loadtxt(video.with_suffix(".joints.csv"), delimiter=",", skiprows=1)
    measured = np.stack([np.interp(motion.times, table[:, 0], column) for column in table[:, 1:].T], axis=1)
    assert pose_error(motion.world()[1][:, LIMBS], measured.reshape(-1, 12, 3)) < 70
