"""Patches of the human's motion."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.edits.interpolate import interpolate
from vidanimator.edits.patches import InterpolatePatch, MotionPatch, OffsetPatch, PosePatch, ReachPatch
from vidanimator.edits.reach import reach
from vidanimator.model.clip import Clip
from vidanimator.model.human.contacts import ground_heights, without_moved_contacts
from vidanimator.model.kinematics import continuous
from vidanimator.reporting import SILENT, Reporter

AXES = "XYZ"  # capitals: about the joint's own X, then its Y, then its Z


def apply_pose_patches(motion: Clip, patches: Sequence[MotionPatch], reporter: Reporter = SILENT) -> Clip:
    if not patches:
        return motion
    patched = replace(motion, ground=ground_heights(motion))
    for patch in patches:
        if _misses(motion, patch):
            reporter.warn(
                f"The patch at {patch.moments[0]:g} s lies outside the trim, so it changes nothing; "
                "its time counts from the start of the source file."
            )
        match patch:
            case PosePatch():
                patched = _pose(patched, patch)
            case ReachPatch():
                patched = reach(patched, patch.joint, patch.position, *_fade(motion, patch.time, patch.blend))
            case InterpolatePatch():
                patched = interpolate(
                    patched, motion.skeleton.index(patch.joint), _frame(motion, patch.start), _frame(motion, patch.end)
                )
            case OffsetPatch():
                patched = _offset(patched, patch)
    return without_moved_contacts(replace(patched, rotations=continuous(patched.rotations)), motion)


def _misses(motion: Clip, patch: MotionPatch) -> bool:
    if isinstance(patch, PosePatch | ReachPatch):
        return not _fade(motion, patch.time, patch.blend)[1].any()
    frames = [_frame(motion, time) for time in patch.moments]
    return bool(frames) and (max(frames) < 0 or min(frames) >= motion.frames)


def _frame(motion: Clip, time: float) -> int:
    return round((time - motion.start) * motion.fps)


def _fade(motion: Clip, time: float, blend: float) -> tuple[int, Float[np.ndarray, "frames 1"]]:
    """The clip's frame nearest `time`, and an edit's strength: full at `time`, none from `blend` seconds away."""
    frame = _frame(motion, time)
    away = np.abs(np.arange(motion.frames) - frame) / max(blend * motion.fps, 1)
    return min(max(frame, 0), motion.frames - 1), np.where(away < 1, (1 + np.cos(np.pi * away)) / 2, 0)[:, None]


def _pose(motion: Clip, patch: PosePatch) -> Clip:
    joint, (frame, strength) = motion.skeleton.index(patch.joint), _fade(motion, patch.time, patch.blend)
    turns = Rotation.from_quat(motion.rotations[:, joint])
    if patch.rotation is not None:
        change = turns[frame].inv() * Rotation.from_euler(AXES, patch.rotation, degrees=True)
        turns = turns * Rotation.from_rotvec(strength * change.as_rotvec())
    if patch.rotate is not None:
        turns = turns * Rotation.from_euler(AXES, strength * patch.rotate, degrees=True)
    motion = _turned(motion, joint, turns)
    return motion if patch.translate is None else _moved(motion, joint, strength * patch.translate)


def _offset(motion: Clip, patch: OffsetPatch) -> Clip:
    joint = motion.skeleton.index(patch.joint)
    if patch.rotate is not None:
        turn = Rotation.from_euler(AXES, patch.rotate, degrees=True)
        motion = _turned(motion, joint, turn * Rotation.from_quat(motion.rotations[:, joint]))
        if patch.joint == "Hips":  # the path turns too, or a walk would go sideways
            middle = motion.root.mean(axis=0)
            motion = motion.with_root(middle + turn.apply(motion.root - middle))
    return motion if patch.translate is None else _moved(motion, joint, np.array(patch.translate))


def _turned(motion: Clip, joint: int, turns: Rotation) -> Clip:
    rotations = motion.rotations.copy()
    rotations[:, joint] = turns.as_quat()
    return replace(motion, rotations=rotations)


def _moved(motion: Clip, joint: int, moves: np.ndarray) -> Clip:
    translations = motion.translations.copy()
    translations[:, joint] += moves
    return replace(motion, translations=translations)
