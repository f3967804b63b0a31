"""Changes to a whole motion: mirrored, exaggerated, faster or slower, on the spot, or looping."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from vidanimator.edits.exaggeration import exaggerate
from vidanimator.errors import InputError
from vidanimator.model.clip import Clip
from vidanimator.model.limits import LONGEST_CLIP
from vidanimator.model.loops import close_loop
from vidanimator.model.roles import twin_role

SWAY = 0.5  # seconds: travel is the root's path smoothed over this; what is quicker is sway, and stays
_FLIP, _FLIP_TURN = np.array([-1.0, 1, 1]), np.array([1.0, -1, -1, 1])


def adjust_playback(
    motion: Clip,
    *,
    mirror: bool = False,
    exaggeration: float = 1.0,
    speed: float = 1.0,
    in_place: bool = False,
    loop: bool = False,
) -> Clip:
    if mirror:
        motion = _mirrored(motion)
    if exaggeration != 1:
        motion = exaggerate(motion, exaggeration)
    if in_place:
        motion = _in_place(motion)
    if speed != 1:
        motion = _at_speed(motion, speed)
    return close_loop(motion) if loop and motion.frames > 2 else motion


def _at_speed(motion: Clip, speed: float) -> Clip:
    """At the same frame rate, so with fewer frames or more."""
    steps = int((motion.frames - 1) / speed + 1e-6)
    if speed < 1 and steps / motion.fps > LONGEST_CLIP:
        raise InputError(
            f"motion.speed={speed:g} makes the motion last {steps / motion.fps:.0f} s, and the limit is "
            f"{LONGEST_CLIP:.0f} s; raise it, or trim the motion with video.start and video.end."
        )
    places = np.minimum(np.arange(steps + 1) * speed, motion.frames - 1)
    return replace(motion.at(places), speed=motion.speed * speed)


def _mirrored(motion: Clip) -> Clip:
    skeleton = motion.skeleton
    order = [skeleton.index(twin_role(role)) if role else joint for joint, role in enumerate(skeleton.roles)]
    return replace(
        motion,
        skeleton=replace(
            skeleton,
            rotations=skeleton.rotations[order] * _FLIP_TURN,
            translations=skeleton.translations[order] * _FLIP,
        ),
        rotations=motion.rotations[:, order] * _FLIP_TURN,
        translations=motion.translations[:, order] * _FLIP,
        ground=None if motion.ground is None else motion.ground[:, ::-1],
        pinned=None if motion.pinned is None else motion.pinned[:, order],
        contacts=None if motion.contacts is None else motion.contacts[:, ::-1],
        confidence=None if motion.confidence is None else motion.confidence[:, order],
        projection=None,
    )


def _in_place(motion: Clip) -> Clip:
    # Reflecting the path through its ends keeps a steady walk straight to the last frame.
    margin = int(4 * SWAY * motion.fps) + 1
    padded = np.pad(motion.root, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    travel = ndimage.gaussian_filter1d(padded, SWAY * motion.fps, axis=0)[margin:-margin] * [1, 0, 1]
    return replace(motion.with_root(motion.root - travel), treadmill=travel)
