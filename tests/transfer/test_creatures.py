"""Bodies with no arms show the human's all the same."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.figures import dancing, generated, held, polished, posed, transferred
from training.rigging.generated.animals import make_animal
from training.rigging.generated.plants import make_plant
from training.rigging.randomizer import Randomizer
from vidanimator.capture.resample import resample_motion
from vidanimator.edits.patches import WeightPatch
from vidanimator.edits.playback import adjust_playback
from vidanimator.edits.weights import apply_weight_patches
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import standing_legs
from vidanimator.model.roles import ARM

HANGING = {"LeftArm": (0, 0, -80), "RightArm": (0, 0, 80)}
LEFT_AHEAD, RIGHT_AHEAD = {"LeftArm": (0, -90, 0)}, {"RightArm": (0, 90, 0)}


@cache
def animal():
    return generated(make_animal(Randomizer(1)))


@cache
def stalk():
    character, rig = generated(make_plant(Randomizer(3)))
    return character, apply_weight_patches(
        character, rig, [WeightPatch("Spine1", from_part=part) for part in sorted(ARM)]
    )


def lifted_feet(motion):
    """Whether each is off the floor: left hind, left fore, right hind and right fore."""
    animation = polished(motion, *animal())
    anatomy, frame = Anatomy.of(animation.actors[0]), posed(animation)[motion.frames // 2]
    legs = sorted(
        standing_legs(anatomy), key=lambda leg: (anatomy.heads[leg.bones[0], 0] < 0, anatomy.heads[leg.bones[0], 2])
    )
    heights = np.array([frame[anatomy.hold(leg.bones) > 0.5, 1].min() for leg in legs]) / anatomy.height
    assert heights.min() > -0.01
    return (heights > 0.03).tolist()


@pytest.mark.parametrize(
    ("arms", "lifted"),
    [
        (LEFT_AHEAD, [False, True, False, False]),
        (RIGHT_AHEAD, [False, False, False, True]),
        (LEFT_AHEAD | RIGHT_AHEAD, [False, True, False, True]),
        ({"LeftArm": (0, 0, 80)}, [False, True, False, True]),
    ],
)
def test_a_quadruped_lifts_a_paw_for_one_arm_and_rears_for_two_or_for_one_overhead(arms, lifted):
    assert lifted_feet(held(9, **HANGING | arms)) == lifted


def test_a_runners_bent_arms_do_not_make_it_rear():
    standing = held(9, **HANGING, LeftForeArm=(0, -90, 0), RightForeArm=(0, 90, 0))
    running = replace(standing, treadmill=np.outer(standing.times, [0, 0, 3]))
    tops = [posed(transferred(each, *animal()))[4, :, 1].max() / animal()[0].height for each in (standing, running)]
    assert tops[0] > 1.15 and tops[1] == pytest.approx(1, abs=0.03)


def test_a_half_lifted_foreleg_does_not_flip_as_the_hand_turns_over():
    twists = np.outer(np.linspace(0, 340, 69), [1, 0, 0])
    motion = held(69, **HANGING | {"LeftArm": (0, 0, -36), "LeftHand": twists})
    turns = transferred(motion, *animal()).lead().from_rest()[0]
    assert Rotation.from_matrix(turns[1:] @ turns[:-1].swapaxes(2, 3)).magnitude().max() < np.radians(45)


def test_a_loop_closes_without_polish():
    motion = adjust_playback(resample_motion(dancing(), 0.7, 2.3, 30), in_place=True, loop=True)
    frames = posed(transferred(motion, *animal()))
    assert np.abs(frames[0] - frames[-1]).max() < 0.01 * animal()[0].height


def top_of_stalk(**arms):
    character, rig = stalk()
    frame = posed(transferred(held(**HANGING | arms), character, rig))[0]
    top = character.mesh.vertices[:, 1] > 0.8 * character.height
    return (frame - character.mesh.vertices)[top].mean(axis=0) / character.height


def test_a_stalk_stands_while_the_arms_hang_and_goes_where_the_hands_go():
    assert np.abs(top_of_stalk()).max() < 0.04
    assert top_of_stalk(LeftArm=(0, 0, 0))[0] > 0.15 and top_of_stalk(RightArm=(0, 0, 0))[0] < -0.15
    assert top_of_stalk(**LEFT_AHEAD, **RIGHT_AHEAD)[2] > 0.15
    assert top_of_stalk(LeftArm=(0, 0, 85), RightArm=(0, 0, -85))[1] > 0.08
