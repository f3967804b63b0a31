"""Holding an arm or a leg wider or closer."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.edits.patches import SpreadPatch
from vidanimator.model.clip import Clip
from vidanimator.model.roles import LEG, LIMB_TIPS


def spread(motion: Clip, patch: SpreadPatch) -> Clip:
    """Turn both of the limb's bones towards the body's side. A hand keeps its angle, and a foot its angle to the floor.

    The tangent of half of a bone's angle from straight out is scaled. So the turn dies away as the bone comes to point
    straight out, and there is no jump when an arm rises past that.
    """
    skeleton, (turns, places), is_leg = motion.skeleton, motion.world(), patch.joint in LEG
    limb = [skeleton.index(role) for role in (patch.joint, LIMB_TIPS[patch.joint], LIMB_TIPS[LIMB_TIPS[patch.joint]])]
    trunk = motion.from_rest()[0][:, skeleton.index("Hips" if is_leg else "Spine2")]
    outward = trunk[:, :, 0] * (1 if patch.joint.startswith("Left") else -1)
    for joint, tip in pairwise(limb):
        bone = places[:, tip] - places[:, joint]
        axis = np.cross(bone, outward)
        sine = np.linalg.norm(axis, axis=1)
        before = np.arctan2(sine, np.vecdot(bone, outward))
        after = 2 * np.arctan(np.tan(before / 2) * np.tan(np.radians(45 - patch.angle / 2)))
        turn = Rotation.from_rotvec(axis * ((before - after) / np.maximum(sine, 1e-12))[:, None])
        turns[:, joint] = turn.as_matrix() @ turns[:, joint]
    rotations = motion.rotations.copy()
    for joint in limb if is_leg else limb[:2]:
        local = turns[:, skeleton.parents[joint]].swapaxes(1, 2) @ turns[:, joint]
        rotations[:, joint] = Rotation.from_matrix(local).as_quat()
    return replace(motion, rotations=rotations)
