"""Real capture, from pixels to motion."""

import av
import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from benchmarks.capture_measures import detail_errors, touch_counts
from tests.capture.fit.test_fit import part
from training.human.gestures import Touch
from training.human.sample_video import CAMERA, SAMPLE
from vidanimator.capture.choice import Spot
from vidanimator.capture.detect.detector import detect_people, load_models
from vidanimator.capture.detect.model_files import NAMES, model_files
from vidanimator.capture.fit.body_model import markers
from vidanimator.capture.fit.observations import observe
from vidanimator.capture.landmarks import both
from vidanimator.capture.motion import capture_motion
from vidanimator.capture.overlay import joints_in_video, write_overlay
from vidanimator.capture.people import follow, ranked
from vidanimator.capture.people_picture import write_people_picture
from vidanimator.errors import InputError
from vidanimator.formats.video.reader import read_frames
from vidanimator.formats.video.writer import write_mp4
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.human.joints import INDEX
from vidanimator.model.roles import SIDES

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


@pytest.fixture(scope="module")
def fast():
    return load_models(model_files(None), fast=True)


@pytest.fixture(scope="module")
def wave_and_jump():
    return ranked(detect_people(SAMPLE, 4.0, 7.5, load_models()), SAMPLE)


def test_the_sample_s_wave_and_jump_are_recovered(wave_and_jump, truth, listener):
    motion = capture_motion(wave_and_jump.landmarks(0), 30, listener)
    assert len(wave_and_jump.tracks) == 1
    assert (motion.start, motion.frames) == (4.0, 105)
    got, expected = motion.world()[1][:, :22], truth.world()[1][120:225]
    assert pose_error(got[:, LIMBS], expected[:, LIMBS]) < 45
    apart = (got - expected)[:, LIMBS]
    assert np.linalg.norm(apart - apart.mean(axis=(0, 1)) * [1, 0, 1], axis=-1).mean() < 0.07
    assert np.ptp(got[:, 0, 1]) == pytest.approx(np.ptp(expected[:, 0, 1]), abs=0.06)
    toes = [INDEX["LeftToeBase"], INDEX["RightToeBase"]]
    assert got[:, toes, 1] == pytest.approx(expected[:, toes, 1], abs=0.06)
    assert np.ptp(got[:60, toes], axis=0).max() < 0.05  # planted through the wave and the squat
    assert not listener.warnings
    flying = expected[:, toes, 1].min(axis=1) > 0.1
    assert flying.any()
    assert motion.contacts[flying].max() < 0.1 < 0.9 < motion.contacts[5:55].mean()
    assert foot_contacts(motion).still[5:55].min() > 0.9
    assert np.median(motion.confidence) > 0.8


def test_so_are_its_palms_fingers_head_and_the_hand_on_the_hip(wave_and_jump, filmed):
    got, expected = capture_motion(wave_and_jump.landmarks(0), 30), part(filmed, slice(120, 225))
    errors = detail_errors(got, expected)
    assert errors["palm"] < 35 and errors["tips"] < 25 and abs(errors["pitch"]) < 6
    assert touch_counts(got, expected, [Touch(0, "hip", 10, 40)])["found"] == 1
    curls = Rotation.from_quat(got.rotations[96]).magnitude()  # the peace sign
    assert curls[got.skeleton.index("RightHandRing2")] > curls[got.skeleton.index("RightHandIndex2")] + 0.6
    assert got.expressions.shape == (105, len(got.expression_names)) and got.expressions.mean() < 0.1


def test_the_lifter_brings_the_models_landmarks_nearer_to_the_truth(wave_and_jump, truth):
    landmarks, expected = wave_and_jump.landmarks(0), truth.world()[1][120:225, LIMBS]
    kinds = "shoulder", "elbow", "wrist", "hip", "knee", "ankle"
    lifted, raw = observe(landmarks).shape[:, markers(*kinds)], landmarks.world[:, both(*kinds)]
    assert pose_error(lifted, expected) < 0.7 * pose_error(raw, expected)


def test_the_overlay_draws_the_joints_where_they_were_filmed(wave_and_jump, truth, tmp_path):
    motion = capture_motion(ranked(wave_and_jump, SAMPLE, 6.0, 6.6).landmarks(0), 30)
    filmed = (truth.world()[1][180:198, LIMBS] - CAMERA.eye) @ CAMERA.projection(640, 640).T
    filmed = filmed[..., :2] / filmed[..., 2:]
    assert np.linalg.norm(640 * joints_in_video(motion)[:, LIMBS, :2] - filmed, axis=-1).mean() < 8
    write_overlay(motion, SAMPLE, tmp_path / "overlay.mp4")
    with av.open(tmp_path / "overlay.mp4") as movie:
        assert movie.streams.audio
        drawn = [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]
    for picture, source, joints in zip(drawn, sample_frames(6.0, 6.6), filmed, strict=True):
        changed = np.argwhere(np.abs(picture - source.astype(int)).max(axis=-1) > 60)[:, ::-1]
        assert len(changed) < 0.03 * 640**2
        assert np.linalg.norm(changed[:, None] - joints, axis=-1).min(axis=0).max() < 15


def stranger(frame, scale):
    """The dancer in other colours, cut out of the hall."""
    person = np.ptp(frame, axis=-1, keepdims=True) > 60
    clothes = person & ((frame[..., 2:] < 70) | (frame[..., 2:] > frame[..., :1]))
    recoloured = np.where(clothes, frame[..., [2, 0, 1]], frame)
    cut = Image.fromarray(np.dstack([recoloured, 255 * (person | (frame.max(-1, keepdims=True) < 90))]).astype("u1"))
    return cut.resize((round(640 * scale),) * 2)


def test_someone_who_crosses_in_front_and_two_black_frames_leave_one_track_each(fast, tmp_path):
    frames, other = sample_frames(4.0, 5.6), stranger(sample_frames(0, 0.1)[0], 0.9)
    places = np.linspace(-250, 310, len(frames)).astype(int)
    for index, place in enumerate(places):
        picture = Image.fromarray(frames[index])
        picture.paste(other, (place, 80), other)
        frames[index] = np.array(picture) * (index not in (6, 7))
    write_mp4(frames, 30, video := tmp_path / "crossing.mp4")
    people = detect_people(video, None, None, fast)
    assert len(people.tracks) == 2

    trimmed, rank = follow(people, 0, video, None, None)
    dancer = trimmed.landmarks(rank)
    assert not dancer.found[6:8].any()
    assert dancer.found[[5, 8]].all()
    assert dancer.found[-8:].all()
    assert np.abs(dancer.image[dancer.found, 23:25, 0].mean(axis=1) - 315).max() < 45

    # The spot lies outside the trim, on the far side of the crossing.
    trimmed, rank = follow(people, Spot(0.3, (places[9] + 280) / 640, 0.5), video, 1.0, None)
    assert len(trimmed.tracks) == 2
    assert trimmed.landmarks(rank).image[15, 23:25, 0].mean() == pytest.approx(places[45] + 280, abs=40)
    write_people_picture(trimmed, rank, video, tmp_path / "people.jpg")
    marked = np.abs(np.array(Image.open(tmp_path / "people.jpg")) - [255, 210, 63]).max(axis=-1) < 25
    assert np.median(np.nonzero(marked)[1]) > 420
    for person, message in (2, "2 people, numbered 0 to 1"), (Spot(0.1, 0.95, 0.05), "nobody was found there"):
        with pytest.raises(InputError, match=message):
            follow(people, person, video, None, None)


def test_someone_is_known_again_after_two_black_seconds(fast, tmp_path, listener):
    frames = sample_frames(4.0, 5.0)
    write_mp4([*frames[:15], *[0 * frames[0]] * 60, *frames[15:]], 30, video := tmp_path / "dark.mp4")
    people = ranked(detect_people(video, None, None, fast), video)
    motion = capture_motion(people.landmarks(0), 30, listener)
    assert (len(people.tracks), motion.frames) == (1, 90)
    assert "from 0.5 s to 2.5 s" in listener.warnings[0]
    assert motion.confidence[20:70].max() == 0 < motion.confidence[80].min()


def test_a_clip_stored_on_its_side_gives_the_same_motion_with_a_tag_or_without(fast, tmp_path):
    poses = []
    for quarters, tagged in (0, 0), (1, 1), (2, 1), (3, 1), (1, 0):
        with av.open(video := tmp_path / f"{quarters}-{tagged}.mp4", "w") as movie:
            stream = movie.add_stream("libx264", 30, options={"crf": "14"})
            frames = [np.rot90(frame[:, 80:560], -quarters).copy() for frame in sample_frames(4.0, 4.4)]
            stream.height, stream.width = frames[0].shape[:2]
            stream.set_display_rotation(90 * quarters * tagged)
            for frame in [*(av.VideoFrame.from_ndarray(frame, "rgb24") for frame in frames), None]:
                movie.mux(stream.encode(frame))
        poses.append(capture_motion(detect_people(video, None, None, fast).landmarks(0), 30).world()[1])
    assert np.linalg.norm(np.array(poses[1:]) - poses[0], axis=-1).mean(axis=(1, 2)).max() < 0.03
    assert np.shape(poses)[2] == 22  # since no hands were sought


def test_the_performer_is_followed_and_not_the_nearer_bystander(fast, data):
    video = data / "videos/wild/bystander.mp4"
    people = ranked(detect_people(video, None, 1.0, fast), video)
    middles = [track.boxes()[..., 0].mean() / people.width for track in people.tracks]
    assert 0.4 < middles[0] < 0.6
    assert min(middles) < 0.3


def test_a_clip_with_nobody_in_it_is_refused(fast, tmp_path):
    write_mp4([frame[:, :100].copy() for frame in sample_frames(0, 0.5)], 30, tmp_path / "hall.mp4")
    with pytest.raises(InputError, match=r"Nobody was found in .*hall\.mp4"):
        detect_people(tmp_path / "hall.mp4", None, None, fast)


def test_missing_and_wrong_models_are_named(tmp_path):
    with pytest.raises(InputError, match=r"pose_detection\.tflite is missing"):
        load_models(model_files(tmp_path))
    for name in NAMES:
        (tmp_path / name).write_text("Not a model at all.")
    with pytest.raises(InputError, match=r"pose_detection\.tflite is not the MediaPipe model"):
        load_models(model_files(tmp_path))


def test_a_real_walk_matches_its_markers(data, capfd):
    video = data / "videos/measured/opencap_walk.mp4"
    motion = capture_motion(detect_people(video, None, None, load_models()).landmarks(0), 30)
    assert capfd.readouterr() == ("", "")
    table = np.loadtxt(video.with_suffix(".joints.csv"), delimiter=",", skiprows=1)
    measured = np.stack([np.interp(motion.times, table[:, 0], column) for column in table[:, 1:].T], axis=1)
    assert pose_error(motion.world()[1][:, LIMBS], measured.reshape(-1, 12, 3)) < 70


def test_a_camera_on_the_ceiling_is_not_a_person(fast, data):
    assert len(detect_people(data / "videos/measured/opencap_squat.mp4", 0, 7, fast).tracks) == 1


def test_fast_asks_the_accurate_model_when_the_quick_one_takes_a_front_for_a_back(fast, data):
    """This person faces the camera throughout. The quick model alone has them face away in a third of the frames."""
    video = data / "videos/measured/balance_cam2.mp4"
    points = ranked(detect_people(video, None, None, fast), video).landmarks(0).image
    left, right = points[:, both("shoulder"), 0].T
    assert np.mean(left < right) < 0.05
