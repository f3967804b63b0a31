"""Pose patches."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.body.contacts import ground_heights, without_moved_contacts
from vidanimator.body.kinematics import continuous
from vidanimator.body.motion import Motion
from vidanimator.body.skeleton import INDEX
from vidanimator.edits.patches import PosePatch

AXES = "XYZ"  # capitals: about the joint's own X, then its Y, then its Z


def apply_pose_patches(motion: Motion, patches: Sequence[PosePatch]) -> Motion:
    if not patches:
        return motion
    patched = replace(motion, ground=ground_heights(motion))
    for patch in patches:
        patched = apply_pose_patch(patched, patch)
    return without_moved_contacts(patched, motion)


def apply_pose_patch(motion: Motion, patch: PosePatch) -> Motion:
    """Change one joint fully at the frame nearest `patch.time`, fading out over `patch.blend` on each side."""
    frame, joint = round((patch.time - motion.start) * motion.fps), INDEX[patch.joint]
    away = np.abs(np.arange(motion.frames) - frame) / max(patch.blend * motion.fps, 1)
    strength = np.where(away < 1, (1 + np.cos(np.pi * away)) / 2, 0)[:, None]

    turns = Rotation.from_quat(motion.rotations[:, joint])
    if patch.rotation is not None:
        now = turns[int(np.clip(frame, 0, motion.frames - 1))]
        change = now.inv() * Rotation.from_euler(AXES, patch.rotation, degrees=True)
        turns = turns * Rotation.from_rotvec(strength * change.as_rotvec())
    if patch.rotate is not None:
        turns = turns * Rotation.from_euler(AXES, strength * patch.rotate, degrees=True)
    rotations = motion.rotations.copy()
    rotations[:, joint] = turns.as_quat()
    motion = replace(motion, rotations=continuous(rotations))

    if patch.translate is None:
        return motion
    if patch.joint == "Hips":
        return replace(motion, root=motion.root + strength * patch.translate)
    shifts = np.zeros((*rotations.shape[:2], 3)) if motion.shifts is None else motion.shifts.copy()
    shifts[:, joint] += strength * patch.translate
    return replace(motion, shifts=shifts)
