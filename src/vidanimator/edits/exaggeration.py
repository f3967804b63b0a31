"""Cartoon amplitude and timing, for a human's motion."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy import ndimage
from scipy.spatial.transform import Rotation

from vidanimator.model.clip import Clip
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.kinematics import continuous
from vidanimator.model.roles import LEG, SIDES, both_sides

POSTURE = 0.7  # seconds: a joint's movement is its distance from its mean over about this long
SNAP = 0.07  # seconds: the reach of the wind-up before a move, and of the overshoot after it
SNAP_GAIN = 1.5
MOST_ADDED = np.radians(40.0)  # to any one joint
MOST_BENT = np.radians(150.0)  # of an elbow or a knee
AIRBORNE = 0.15  # metres from the floor, at which a leg is wholly free to be exaggerated
_HINGES = both_sides("ForeArm", "Leg")


def exaggerate(motion: Clip, amount: float) -> Clip:
    """Each move and jump `amount` times as large. The hips and a standing leg keep theirs, so that feet stay put.

    The timing is that of Wang, Drucker, Agrawala and Cohen's cartoon animation filter (2006).
    """
    skeleton, rotations = motion.skeleton, continuous(motion.rotations)
    clearance, turns = foot_contacts(motion).clearance, Rotation.from_quat(rotations)

    def from_mean(seconds: float) -> Float[np.ndarray, "frames joints 3"]:
        mean = ndimage.gaussian_filter1d(rotations, seconds * motion.fps, axis=0, mode="nearest")
        return (Rotation.from_quat(mean).inv() * turns).as_rotvec()

    added = (amount - 1) * from_mean(POSTURE) + max(amount - 1, 0) * SNAP_GAIN * from_mean(SNAP)
    sizes = np.linalg.norm(added, axis=2, keepdims=True) + 1e-12
    added *= MOST_ADDED * np.tanh(sizes / MOST_ADDED) / sizes
    for joint, role in enumerate(skeleton.roles):
        if role in _HINGES:
            rest = Rotation.from_quat(skeleton.rotations[joint])
            bend = (rest.inv() * Rotation.from_quat(rotations[:, joint])).as_rotvec()
            added[:, joint] = _within_hinge(bend, added[:, joint])
        if role is None or joint == skeleton.hips:
            added[:, joint] = 0
        elif role in LEG:
            added[:, joint] *= (clearance[:, [int(role.startswith(SIDES[1]))]] / AIRBORNE).clip(max=1) ** 2
    larger = replace(motion, rotations=continuous((turns * Rotation.from_rotvec(added)).as_quat()), projection=None)
    return larger.with_root(motion.root + np.outer((amount - 1) * clearance.min(axis=1), [0, 1, 0]))


def _within_hinge(bend: Float[np.ndarray, "frames 3"], added: Float[np.ndarray, "frames 3"]) -> np.ndarray:
    """What is added along the bend, short of folding the joint flat or backwards."""
    angle = np.linalg.norm(bend, axis=1, keepdims=True) + 1e-9
    more = np.sum(added * bend, axis=1, keepdims=True) / angle
    return bend / angle * np.clip(more, -angle, np.clip(MOST_BENT - angle, 0, angle))
