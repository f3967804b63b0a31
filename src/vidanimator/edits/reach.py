"""Two-bone inverse kinematics for the human's arms and legs."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.edits.patches import Triple
from vidanimator.model.clip import Clip
from vidanimator.model.kinematics import local_to_world, swing
from vidanimator.model.roles import LEG

# The axis of the upper bone about which each limb folds. A straight limb has no plane of its own to show it.
HINGES = {"LeftHand": (0, -1, 0), "RightHand": (0, 1, 0), "LeftFoot": (1, 0, 0), "RightFoot": (1, 0, 0)}
STRAIGHT = 0.1  # sine of the bend, around which the limb's own plane takes over from its hinge
TIGHTEST = 2.7  # radians of bend


def bent_joints(motion: Clip, role: str) -> list[int]:
    """The joints that `reach` turns, from the top of the limb that ends in `role`."""
    parents, end = motion.skeleton.parents, motion.skeleton.index(role)
    return [parents[parents[end]], parents[end], *([end] if role in LEG else [])]


def reach(motion: Clip, role: str, position: Triple, frame: int, strength: Float[np.ndarray, "frames 1"]) -> Clip:
    """Bring a limb's end to `position` at `frame`, or as near as it can. Other frames get their share of that move.

    A hand keeps its angle to the forearm, and a foot its angle to the floor.
    """
    parents, end, joints = motion.skeleton.parents, motion.skeleton.index(role), bent_joints(motion, role)
    near = np.union1d(np.flatnonzero(strength), [frame])
    turns, places = local_to_world(parents, motion.rotations[near], motion.translations[near])
    (top, middle), at = joints[:2], np.searchsorted(near, frame)
    move = places[at, 0] + turns[at, 0] @ position - places[at, end]
    wanted = places[:, end] + strength[near] * move - places[:, top]
    upper, lower = places[:, middle] - places[:, top], places[:, end] - places[:, middle]

    fold = _fold(upper, lower, turns[:, top] @ HINGES[role], np.linalg.norm(wanted, axis=1))
    aim = swing(upper + np.einsum("fab,fb->fa", fold, lower), wanted)
    turns[:, top], turns[:, middle] = aim @ turns[:, top], aim @ fold @ turns[:, middle]
    rotations = motion.rotations.copy()
    for joint in joints:
        local = turns[:, parents[joint]].swapaxes(1, 2) @ turns[:, joint]
        rotations[near, joint] = Rotation.from_matrix(local).as_quat()
    return replace(motion, rotations=rotations)


def _fold(upper: np.ndarray, lower: np.ndarray, hinge: np.ndarray, span: np.ndarray) -> Float[np.ndarray, "frames 3 3"]:
    """The turn of the lower bone about the hinge that puts the limb's ends `span` apart."""
    lengths = np.linalg.norm(upper, axis=1) * np.linalg.norm(lower, axis=1)
    plane = np.cross(upper, lower)
    axis = np.sign(np.vecdot(plane, hinge) + 1e-12)[:, None] * plane + STRAIGHT * lengths[:, None] * hinge
    axis /= np.linalg.norm(axis, axis=1, keepdims=True) + 1e-12
    # The law of cosines, in the plane across the axis; what the bones have along it does not change.
    along = np.vecdot(upper, axis) * np.vecdot(lower, axis)
    sine, cosine = np.vecdot(plane, axis), np.vecdot(upper, lower) - along
    needed = (span**2 - np.vecdot(upper, upper) - np.vecdot(lower, lower)) / 2 - along
    bend = np.arctan2(sine, cosine)
    asked = np.arccos(np.clip(needed / (np.hypot(sine, cosine) + 1e-12), -1, 1))
    # A limb that was captured bent a little backwards stays so until it has to fold further than that.
    asked = np.where((bend < 0) & (asked <= 1e-6 - bend), -asked, asked)
    return Rotation.from_rotvec(axis * (np.minimum(asked, np.maximum(bend, TIGHTEST)) - bend)[:, None]).as_matrix()
