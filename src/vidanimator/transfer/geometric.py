"""The default transfer: each bone turns as its human part does, about its contact with its host."""

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.model.animation import Animation, Skin
from vidanimator.model.character import Character
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.human.joints import ARMS, HIP_SOCKETS, INDEX, LEGS, PARENTS, SIDES
from vidanimator.model.kinematics import Positions, Turns, headings, lessen_tilt, swing
from vidanimator.model.motion import Motion
from vidanimator.model.rig import Rig
from vidanimator.transfer.skinning import build_skin
from vidanimator.transfer.stance import Leg, standing_legs

# The parts that are swung onto the human's T-pose, and the joint at which each points.
_TIPS = {
    INDEX[side + part]: INDEX[side + tip]
    for side in SIDES
    for part, tip in (("Arm", "ForeArm"), ("ForeArm", "Hand"), ("UpLeg", "Leg"), ("Leg", "Foot"))
}
BACKWARDS = -0.6  # cosine: a limb that points further from the human's than this is lined up end for end
LEAST_SWING = 0.25  # of the way to the T-pose
HIP_SHARE = 0.53  # of a human's height, at which the hips stand
# The share of the human's lean that is kept, where all of it would tip the character over.
ANIMAL_TRUNK_TILT, ANIMAL_LIMB_TILT, BASE_TILT = 0.25, 0.6, 0.3
SQUASH = 0.6  # of the human's crouch, shown by a legless character as a shorter spine
DEEPEST_CROUCH = 0.6  # of the hips' height
_FLIP = np.diag([-1.0, 1.0, 1.0])


def transfer_motion(motion: Motion, character: Character, rig: Rig) -> Animation:
    skin, vertices = build_skin(character, rig), character.mesh.vertices
    legs, human_turns = standing_legs(skin, vertices), motion.world()[0]
    turns = human_turns[:, list(skin.parts)]
    if len(legs) > 2:
        turns = _on_all_fours(skin, legs, turns)
    elif not legs:
        turns[:, 0] = lessen_tilt(turns[:, 0], BASE_TILT)
    turns = turns @ rest_swings(skin, vertices, legs, motion)

    crouch = 1 - (_hip_path(motion)[:, 1] - _flight(motion)) / motion.hip_height
    positions = _chain(skin, turns, None if legs else 1 - SQUASH * np.clip(crouch, 0, DEEPEST_CROUCH))
    positions = follow_path(skin, vertices, motion, turns, positions)
    if motion.shifts is not None:
        shifts = np.einsum("fjab,fjb->fja", human_turns[:, list(PARENTS)], motion.shifts)
        for bone, part in enumerate(skin.parts):
            shift = shifts[:, part, None] * character.height * HIP_SHARE / motion.hip_height
            positions[:, skin.carried_by(bone)] += shift
    return Animation.from_world(skin, motion.fps, motion.start, turns, positions)


def follow_path(
    skin: Skin, vertices: Float[np.ndarray, "vertices 3"], motion: Motion, turns: Turns, positions: Positions
) -> Positions:
    """The posed bones, moved as a whole along the human's path at the character's scale."""
    legs, path = standing_legs(skin, vertices), _hip_path(motion)
    if legs:
        anchor = positions[:, [leg.bones[0] for leg in legs]].mean(axis=1)
    else:
        # A legless character rides on the point of the floor under its root, and hops when the human does.
        anchor = positions[:, 0] - turns[:, 0, :, 1] * skin.heads[0, 1]
        path[:, 1] = _flight(motion)
    return positions + (path * travel_scale(skin, vertices, legs, motion) - anchor)[:, None]


def rest_swings(
    skin: Skin, vertices: Float[np.ndarray, "vertices 3"], legs: list[Leg], motion: Motion
) -> Float[np.ndarray, "bones 3 3"]:
    """For each bone, the turn from the character's rest pose to the human's. An animal's legs keep their stance."""
    hosts, swings = skin.hosts or skin.parents, np.tile(np.eye(3), (len(skin.names), 1, 1))
    for bone in skin.carried_by(0):
        part, host = skin.parts[bone], hosts[bone]
        if part in _TIPS and (len(legs) <= 2 or part in ARMS):
            ours, human = _direction(skin, vertices, bone), motion.rest[_TIPS[part]] - motion.rest[part]
            backwards = ours @ human < BACKWARDS * np.linalg.norm(ours) * np.linalg.norm(human)
            swings[bone] = swing(-ours if backwards else ours, human)
        elif part in ARMS and skin.parts[host] in ARMS:
            swings[bone] = swings[host]
    if len(legs) != 2:
        for bone, part in enumerate(skin.parts):
            if part in ARMS and skin.parts[hosts[bone]] not in ARMS:
                # A leaf or a wing that grows too low to hang down stays nearer to the way that it was modelled.
                arm = skin.carried_by(bone)
                length = np.linalg.norm(vertices[skin.hold(arm) > 0.5] - skin.heads[bone], axis=1).max(initial=1e-9)
                share = np.clip(skin.heads[bone, 1] / length, LEAST_SWING, 1)
                swings[arm] = Rotation.from_rotvec(share * Rotation.from_matrix(swings[arm]).as_rotvec()).as_matrix()
    return swings


def travel_scale(skin: Skin, vertices: Float[np.ndarray, "vertices 3"], legs: list[Leg], motion: Motion) -> float:
    """Metres that the character covers for each of the human's: the ratio of their hips' heights, legs straight."""
    if not legs:
        return float(vertices[:, 1].max() * HIP_SHARE / motion.hip_height)
    swung = _chain(skin, rest_swings(skin, vertices, legs, motion)[None], None)[0]
    ends = [(leg.bones[0], leg.bones[-1]) for leg in legs]
    return float(np.mean([swung[hip, 1] - swung[end, 1] + skin.heads[end, 1] for hip, end in ends]) / motion.hip_height)


def _direction(skin: Skin, vertices: np.ndarray, bone: int) -> np.ndarray:
    """Towards the next bone of the limb or, without one, through the middle of the bone's own region."""
    hosts, part = skin.hosts or skin.parents, skin.parts[bone]
    for below in skin.carried_by(bone)[1:]:
        if hosts[below] == bone and skin.parts[below] == _TIPS[part]:
            reach = skin.heads[below] - skin.heads[bone]
            # A bone that holds nothing says where the limb points only while its joint is the fitted one.
            if skin.hold(skin.carried_by(below)).any():
                return reach
    own = skin.bones[:, 0] == bone
    return vertices[own].mean(axis=0) - skin.heads[bone] if own.any() else np.zeros(3)


def _hip_path(motion: Motion) -> Float[np.ndarray, "frames 3"]:
    """The point between the human's hip sockets. Skeletons differ in where they put Hips itself."""
    return motion.root + Rotation.from_quat(motion.rotations[:, 0]).apply(
        motion.rest[HIP_SOCKETS].mean(0) - motion.rest[0]
    )


def _flight(motion: Motion) -> Float[np.ndarray, " frames"]:
    return foot_contacts(motion).clearance.min(axis=1)


def _on_all_fours(skin: Skin, legs: list[Leg], turns: Turns) -> Turns:
    """An animal's trunk stays nearly level, and its legs under it."""
    turns = turns.copy()
    facing = Rotation.from_euler("y", headings(turns[:, 0])[:, None]).as_matrix()
    for leg in legs:
        # A leg that follows the human's opposite one is mirrored, or a step outward would cross it under the body.
        if (skin.heads[leg.bones[-1], 0] < skin.heads[0, 0]) != (leg.side == 1):
            mirror = facing @ _FLIP @ facing.swapaxes(1, 2)
            turns[:, leg.bones] = mirror[:, None] @ turns[:, leg.bones] @ _FLIP
    for bone, part in enumerate(skin.parts):
        kept = ANIMAL_TRUNK_TILT if part <= INDEX["Spine2"] else ANIMAL_LIMB_TILT
        if part in LEGS or part <= INDEX["Head"]:
            turns[:, bone] = lessen_tilt(turns[:, bone], kept)
    return turns


def _chain(skin: Skin, turns: Turns, squash: np.ndarray | None) -> Positions:
    """Every head carried by its host, with the root at the origin. `squash` scales the spine's offsets."""
    hosts, positions = skin.hosts or skin.parents, np.zeros(turns.shape[:3])
    for bone in skin.carried_by(0)[1:]:
        offset = turns[:, hosts[bone]] @ (skin.heads[bone] - skin.heads[hosts[bone]])
        if squash is not None and skin.parts[bone] <= INDEX["Neck"]:
            offset *= squash[:, None]
        positions[:, bone] = positions[:, hosts[bone]] + offset
    return positions
