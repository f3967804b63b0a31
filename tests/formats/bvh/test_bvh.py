import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from training.human.choreography import dance
from vidanimator.errors import InputError
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.formats.bvh.joint_names import find_joints
from vidanimator.formats.bvh.parser import check_bvh_length, parse_bvh
from vidanimator.formats.bvh.writer import write_bvh
from vidanimator.model.human.body import load_human
from vidanimator.model.human.joints import INDEX, JOINTS, PARENTS
from vidanimator.model.kinematics import local_to_world

Z_UP = Rotation.from_euler("x", 90, degrees=True).as_matrix()


@pytest.fixture(scope="module")
def motion():
    return dance(load_human().joints, 5.0)


def foreign(motion, *, unit=0.01, order="XYZ", axes=None, bent=None, name=str, lift=0.0, in_between=False):
    """BVH text as another program might write it. `bent` gives each joint's world turn in the file's rest pose."""
    axes = np.eye(3) if axes is None else axes
    bent = np.array([(bent or {}).get(joint, np.eye(3)) for joint in JOINTS])
    turns = axes @ motion.world()[0] @ bent.swapaxes(1, 2) @ axes.T
    channels = " ".join(f"{axis}rotation" for axis in order)
    columns = [(motion.root + np.array([0, lift, 0])) @ axes.T / unit]

    def joint_text(joint):
        parent = PARENTS[joint]
        local = turns[:, joint] if parent < 0 else turns[:, parent].swapaxes(1, 2) @ turns[:, joint]
        offset = (
            axes
            @ bent[parent]
            @ (motion.skeleton.positions[joint] - motion.skeleton.positions[parent])
            / unit
            * (parent >= 0)
        )
        angles = Rotation.from_matrix(local).as_euler(order, degrees=True, suppress_warnings=True)
        wrapped = in_between and JOINTS[joint] in ("Neck", "LeftLeg")
        columns.extend([angles, 0 * angles] if wrapped else [angles])
        children = "".join(joint_text(child) for child in range(22) if PARENTS[child] == joint)
        children = children or "End Site\n{\nOFFSET 0 1 0\n}\n"
        head, place = name(JOINTS[joint]), "OFFSET {} {} {}".format(*offset)
        if parent < 0:
            return f"ROOT {head}\n{{\n{place}\nCHANNELS 6 Xposition Yposition Zposition {channels}\n{children}}}\n"
        if wrapped:
            inner = f"JOINT {head}\n{{\nOFFSET 0 0 0\nCHANNELS 3 {channels}\n{children}}}\n"
            return f"JOINT Extra{joint}\n{{\n{place}\nCHANNELS 3 {channels}\n{inner}}}\n"
        return f"JOINT {head}\n{{\n{place}\nCHANNELS 3 {channels}\n{children}}}\n"

    hierarchy = joint_text(0)
    rows = "\n".join(" ".join(f"{value:.5f}" for value in row) for row in np.hstack(columns))
    return f"HIERARCHY\n{hierarchy}MOTION\nFrames: {motion.frames}\nFrame Time: {1 / motion.fps:.6f}\n{rows}\n"


def read(text, tmp_path):
    (tmp_path / "clip.bvh").write_bytes(text.encode())
    return read_bvh(tmp_path / "clip.bvh")


def assert_same(got, expected, metres=0.002, turn=0.002):
    assert got.fps == expected.fps
    assert np.abs(got.world()[1] - expected.world()[1]).max() < metres
    assert np.abs(got.world()[0] - expected.world()[0]).max() < turn


A_POSE = {
    side + joint: Rotation.from_euler("z", angle, degrees=True).as_matrix()
    for side, angle in (("Left", -50), ("Right", 50))
    for joint in ("Arm", "ForeArm", "Hand")
}


@pytest.mark.parametrize(
    "style",
    [
        {"order": "ZXY"},
        {"order": "YZX", "unit": 1.0},
        {"unit": 0.0254},
        {"unit": 0.001},
        {"axes": Z_UP},
        {"axes": np.diag([-1.0, 1, -1])},
        {"bent": A_POSE},
        {"name": lambda joint: f"mixamorig:{joint}"},
        {"name": lambda joint: f"Character 1_{joint.upper()}"},
        {"in_between": True},
        {"lift": 0.4},
    ],
)
def test_every_style_of_file_gives_the_same_motion(motion, style, tmp_path):
    got = read(foreign(motion, **style), tmp_path)
    assert_same(got, motion)
    assert np.abs(got.skeleton.positions - motion.skeleton.positions).max() < 0.002
    assert not got.shifts().any()


def test_a_skeleton_whose_bones_only_the_motion_turns_is_stood_up(motion, tmp_path):
    scrambled = dict(zip(JOINTS, Rotation.random(22, rng=np.random.default_rng(0)).as_matrix(), strict=True))
    got = read(foreign(motion, bent=scrambled), tmp_path)
    assert np.abs(got.world()[1] - motion.world()[1]).max() < 0.02
    assert np.abs(got.skeleton.positions - motion.skeleton.positions).max() < 0.1


def test_someone_who_lies_down_throughout_stays_lying(motion, tmp_path):
    rotations = np.tile([0.0, 0, 0, 1], (motion.frames, 22, 1))
    rotations[:, 0] = Rotation.from_euler("x", -90, degrees=True).as_quat()
    lying = replace(motion.with_root(np.tile([0, 0.1, 0], (motion.frames, 1))), rotations=rotations)
    assert read(foreign(lying), tmp_path).world()[1][..., 1].max() < 0.3


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("\n", "\r").replace(" ", "\t"),
        lambda text: text.lower(),
        lambda text: text.replace(".", ","),
        lambda text: text.replace("\n{", " {"),
        lambda text: text.replace("Frames: 40", "Frames: 41"),
        lambda text: text.replace("Frames: 40", "Frames: 39"),
        lambda text: text.replace("Frames: 40", "Frames: 0"),
    ],
)
def test_spelling_spacing_and_a_miscounted_header_do_not_matter(motion, change, tmp_path):
    assert_same(read(change(foreign(motion)), tmp_path), motion)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "", "not a BVH file"),
        (lambda text: text[:-2000], "declares 40 frames but holds values for 3"),
        (lambda text: text.replace("Frames: 40", "Frames: 42"), "declares 42 frames but holds values for 40"),
        (lambda text: text.replace("Frames: 40", "Frames: 39").rsplit(" ", 1)[0], "holds values for 39.9"),
        (lambda text: text.partition("Frames")[0] + "Frames: 1 Frame Time: 0.2", "no frames"),
        (lambda text: text.replace("Time: 0.200000", "Time: 1e-8"), "of 1e-08 s each"),
        (lambda text: text.replace("Time: 0.200000", "Time: 33.3"), "of 33.3 s each"),
        (lambda text: text.replace("}", "", 1), "broken HIERARCHY"),
        (lambda text: text.rsplit(" ", 1)[0] + " nan", "NaN"),
        (lambda text: text.rsplit(" ", 1)[0] + " oops", "oops"),
        (lambda text: text.replace("Time: 0.2", "Time: 0.0"), "of 0 s each"),
        (lambda text: text.replace("LeftForeArm", "Bend"), r"as LeftForeArm; .*Bend.*video.joints=\{LeftForeArm:"),
        (lambda text: re.sub("OFFSET .*", "OFFSET 0 0 0", text), "no length"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_name_and_fault(motion, change, message, tmp_path):
    with pytest.raises(InputError, match=f"clip.bvh .*{message}"):
        read(change(foreign(motion)), tmp_path)


def test_an_overlong_clip_is_refused_from_the_header_until_it_is_trimmed(tmp_path):
    (path := tmp_path / "long.bvh").write_text("HIERARCHY MOTION Frames: 21000 Frame Time: 0.033333")
    with pytest.raises(InputError, match="700 s, and the limit is 600 s; trim"):
        check_bvh_length(path, None, None)
    check_bvh_length(path, 100, None)
    check_bvh_length(path, None, 600)


def test_what_is_written_reads_back_with_its_shifts(motion, tmp_path):
    shifts = np.zeros((motion.frames, 22, 3))
    shifts[10:20, INDEX["Head"]] = [0.01, 0.05, -0.02]
    shifted = replace(motion, translations=motion.translations + shifts)
    write_bvh(shifted, tmp_path / "out.bvh")
    text = (tmp_path / "out.bvh").read_text()
    assert text.count("CHANNELS 6") == 2
    assert [float(value) for value in text.splitlines()[-1].split()[:3]] == pytest.approx(
        100 * motion.root[-1], abs=0.01
    )
    assert_same(read_bvh(tmp_path / "out.bvh"), shifted, 1e-4, 1e-4)


def test_a_spin_is_written_without_jumps(motion, tmp_path):
    rotations = motion.rotations.copy()
    rotations[:, 0] = Rotation.from_euler("y", np.linspace(0, 720, motion.frames)[:, None], degrees=True).as_quat()
    write_bvh(replace(motion, rotations=rotations), tmp_path / "out.bvh")
    rows = np.loadtxt((tmp_path / "out.bvh").read_text().splitlines()[-motion.frames :])
    assert np.abs(np.diff(rows[:, 3:6], axis=0)).max() < 20


@pytest.mark.parametrize("name", ["benchmark/walk", "as_found/other_fair_dab"])
def test_real_files_stand_upright_on_the_floor(data, name):
    positions = read_bvh(data / f"motions/{name}.bvh").world()[1]
    assert 0 < np.median(positions[..., 1].min(axis=1)) < 0.06
    assert 0.9 < np.median(positions[:, INDEX["Head"], 1]) < 1.7


SCHEMES = {
    "pelvis spine_01 spine_02 spine_03 neck_01 head": (
        "clavicle_S upperarm_S lowerarm_S hand_S thigh_S calf_S foot_S ball_S"
    ),
    "pelvis spine1 spine2 spine3 neck head": (
        "SIDE_collar SIDE_shoulder SIDE_elbow SIDE_wrist SIDE_hip SIDE_knee SIDE_ankle SIDE_foot"
    ),
    "hips spine chest upper_chest neck head": "shoulder.S upper_arm.S forearm.S hand.S thigh.S shin.S foot.S toe.S",
    "root lowerback upperback thorax lowerneck head": "Sclavicle Shumerus Sradius Swrist Sfemur Stibia Sfoot Stoes",
    "hips_JNT spine_JNT spine1_JNT spine2_JNT neck_JNT head_JNT": (
        "S_shoulder_JNT S_arm_JNT S_forearm_JNT S_hand_JNT S_upleg_JNT S_leg_JNT S_foot_JNT S_toebase_JNT"
    ),
}


@pytest.mark.parametrize("trunk", SCHEMES)
def test_other_programs_names_need_no_map(motion, trunk, tmp_path):
    arm_and_leg = [SCHEMES[trunk].replace("SIDE", side).replace("S", side[0]).split() for side in ("left", "right")]
    names = [*trunk.split(), *arm_and_leg[0][:4], *arm_and_leg[1][:4], *arm_and_leg[0][4:], *arm_and_leg[1][4:]]
    assert_same(read(foreign(motion, name=dict(zip(JOINTS, names, strict=True)).get), tmp_path), motion)


def test_an_unknown_skeleton_plays_with_the_user_s_map_of_its_limbs(motion, tmp_path):
    path = tmp_path / "clip.bvh"
    path.write_text(foreign(motion, name=lambda joint: f"Bone.{INDEX[joint]:03}"))
    with pytest.raises(InputError, match=r"recognised as Head, LeftArm, .*Bone\.005") as refusal:
        read_bvh(path)
    missing = re.search("recognised as (.*?);", str(refusal.value))[1].split(", ")
    joints = {joint: f"bone.{INDEX[joint]:03}" for joint in missing}
    assert_same(read_bvh(path, joints), motion)
    with pytest.raises(InputError, match=r"maps Head to Bone\.05, .* nearest name is Bone\.0"):
        read_bvh(path, joints | {"Head": "Bone.05"})
    with pytest.raises(InputError, match=r"Bone\.013 \(taken for LeftHand\) does not hang from Bone\.008"):
        read_bvh(path, joints | {"LeftHand": "Bone.013"})


def test_an_opening_t_pose_is_not_played(motion, tmp_path):
    rotations = motion.rotations[[20] * 8]
    rotations[0] = [0, 0, 0, 1]
    got = read(foreign(replace(motion, rotations=rotations, translations=motion.translations[[20] * 8])), tmp_path)
    assert got.frames == 8
    assert np.ptp(got.world()[1], axis=0).max() < 1e-6


def test_every_real_file_keeps_its_own_joints_places_and_stands_on_the_floor(data):
    files = [*data.glob("motions/as_found/*.bvh"), *sorted(data.glob("motions/training/*.bvh"))[::12]]
    assert len(files) > 12
    ends = [INDEX[side + name] for side in ("Left", "Right") for name in ("Hand", "Foot")]
    for file in files:
        motion, (clip, ours) = read_bvh(file), find_joints(parse_bvh(file), file, {})
        turns, positions = motion.world()
        theirs = local_to_world(clip.parents, clip.rotations[5::20], clip.translations[5::20])[1][:, ours]
        spans, their_spans = (np.array([pdist(pose[ends]) for pose in at]) for at in (positions[5::20], theirs))
        assert np.abs(their_spans * spans.sum() / their_spans.sum() - spans).mean() < 0.01, file
        assert -0.01 < np.median(positions[..., 1].min(axis=1)) < 0.12, file
        assert np.median(turns[:, INDEX["Spine2"], 1, 1]) > 0.7, file
        toes = positions[:, INDEX["LeftToeBase"]] - positions[:, INDEX["LeftFoot"]]
        assert np.median(np.sum(toes * turns[:, 0, :, 2], axis=1)) > 0, file
