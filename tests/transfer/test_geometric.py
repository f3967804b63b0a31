import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.figures import (
    dancing,
    generated,
    held,
    human,
    polished,
    posed,
    relabelled,
    rigged,
    stocky,
    transferred,
    widest_stretch,
)
from training.rigging.generated.animals import make_animal
from training.rigging.generated.plants import make_plant
from training.rigging.randomizer import Randomizer
from vidanimator.edits.patches import Box, WeightPatch
from vidanimator.edits.weights import apply_weight_patches
from vidanimator.model.human.body import load_human
from vidanimator.model.human.joints import INDEX, JOINTS, PARENTS
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import standing_legs
from vidanimator.model.skin import bone_transforms, skin_points
from vidanimator.rigging.skinning import build_actor
from vidanimator.transfer.geometric import transfer_motion
from vidanimator.transfer.settings import TransferSettings


def human_frames(motion):
    body = load_human()
    return np.stack(
        [skin_points(body.vertices, body.weights, each) for each in bone_transforms(body.joints, *motion.world())]
    )


def test_the_human_as_a_character_moves_as_the_human_does():
    character, rig = human()
    animation = transferred(dancing(), character, rig)
    assert (animation.lead().skeleton.names, animation.lead().skeleton.parents) == (JOINTS, PARENTS)
    assert np.allclose(animation.lead().world()[1], dancing().world()[1], atol=1e-4)
    assert np.abs(posed(animation, 20) - human_frames(dancing())[::20]).max() < 0.015


@pytest.mark.parametrize("drop", [45, 80])
def test_the_rest_pose_makes_no_difference(drop):
    body, lowered = load_human(), held(LeftArm=(0, 0, -drop), RightArm=(0, 0, drop))
    character, rig = rigged(human_frames(lowered)[0], body.faces, body.weights, lowered.world()[1][0])
    ours, expected = posed(transferred(dancing(), character, rig), 20), human_frames(dancing())[::20]
    assert np.linalg.norm(ours - expected, axis=2).mean() < 0.003


def test_travel_is_scaled_by_the_legs():
    motion = held(2)
    motion = motion.with_root(motion.root + np.array([[0, 0, 0], [1, 0, 0]]))
    character, rig = stocky()
    hips, leg = transferred(motion, character, rig).lead().world()[1][:, 0], rig.joints[14:17] * character.height
    standing = np.linalg.norm(np.diff(leg, axis=0), axis=1).sum() + leg[2, 1]
    assert hips[1, 0] - hips[0, 0] == pytest.approx(standing / motion.skeleton.hip_height, rel=1e-3)


def test_an_arm_given_to_the_leg_stays_on_its_shoulder_and_kicks():
    character, rig = human()
    swaps = (("LeftUpLeg", "LeftArm"), ("LeftLeg", "LeftForeArm"), ("LeftFoot", "LeftHand"))
    edited = apply_weight_patches(character, rig, [WeightPatch(new, from_part=old) for new, old in swaps])
    animation = transferred(held(LeftUpLeg=(-90, 0, 0)), character, edited)
    skeleton, frames = animation.lead().skeleton, posed(animation)
    assert skeleton.names[skeleton.parents[skeleton.names.index("LeftLeg_2")]] == "LeftUpLeg_2"
    assert widest_stretch(character, frames) < 0.05
    assert frames[0, character.mesh.vertices[:, 0].argmax(), 2] > 0.5  # the fingertip points forward


def test_a_forearm_follows_an_upper_arm_that_was_given_to_the_chest():
    character, rig = human()
    edited = apply_weight_patches(character, rig, [WeightPatch("Spine2", from_part="LeftArm")])
    animation = transferred(held(LeftArm=(0, 0, -70)), character, edited)
    assert animation.lead().skeleton.parents[:22] == PARENTS
    assert widest_stretch(character, posed(animation)) < 0.04


def test_a_head_that_takes_the_chest_turns_about_its_new_edge():
    character, rig = human()
    edited = apply_weight_patches(character, rig, [WeightPatch("Head", Box((-0.1, 0.7, -1), (0.1, 1, 1)))])
    skeleton = build_actor(character, edited).skeleton
    assert skeleton.positions[INDEX["Head"], 1] / character.height == pytest.approx(0.7, abs=0.03)


def test_a_scattered_edit_makes_a_bounded_number_of_bones():
    character, rig = human()
    chosen = np.random.default_rng(0).random(len(character.points)) < 0.2
    actor = build_actor(character, relabelled(character, rig, chosen, INDEX["LeftHand"]))
    assert 22 < len(actor.skeleton.names) <= 22 + 64
    assert np.allclose(actor.skin.weights.sum(axis=1), 1) and actor.skin.weights.min() >= 0


def test_a_stem_given_to_a_leg_carries_its_blossom():
    character, rig = generated(make_plant(Randomizer(3)))
    stem = [WeightPatch("LeftUpLeg", from_part=part) for part in ("Spine1", "Spine2", "Neck")]
    animation = transferred(held(LeftUpLeg=(0, 0, 40)), character, apply_weight_patches(character, rig, stem))
    skeleton, frames = animation.lead().skeleton, posed(animation)
    assert skeleton.names[skeleton.parents[skeleton.names.index("Head")]] == "LeftUpLeg"
    assert widest_stretch(character, frames) < 0.08
    assert frames[0, character.mesh.vertices[:, 1].argmax(), 0] < -0.15 * character.height


@pytest.mark.parametrize(
    ("name", "make", "joint"),
    [("trunk_tilt", make_animal, "Hips"), ("limb_tilt", make_animal, "Head"), ("base_tilt", make_plant, "Hips")],
)
def test_a_tilt_setting_is_the_share_of_the_lean_that_is_kept(name, make, joint):
    actor = build_actor(*generated(make(Randomizer(0 if make is make_animal else 3))))
    for share in 0, 1:
        turn = transfer_motion(held(Hips=(30, 0, 0)), actor, TransferSettings(gesture=0, **{name: share})).world()[0][0]
        assert Rotation.from_matrix(turn[actor.skeleton.index(joint)]).magnitude() == pytest.approx(
            np.radians(30 * share), abs=1e-6
        )


def test_a_quadruped_stays_on_four_legs_while_the_human_bows_and_waves():
    character, rig = generated(make_animal(Randomizer(0)))
    motion = held(9, Spine=(35, 0, 0), Spine1=(35, 0, 0), LeftArm=(0, 0, 70), RightArm=(0, 0, -70))
    animation = polished(motion, character, rig)
    anatomy = Anatomy.of(animation.actors[0])
    legs, frame = standing_legs(anatomy), posed(animation)[4]
    assert len(legs) == 4
    for leg in legs:
        assert abs(frame[anatomy.hold(leg.bones) > 0.5, 1].min()) < 0.01 * character.height
    assert (
        Rotation.from_matrix(
            animation.lead().world()[0][4, animation.lead().skeleton.names.index("Spine2")]
        ).magnitude()
        < 0.35
    )
