"""Changes to a whole motion: on the spot, mirrored, or looping."""

from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from vidanimator.model.human.joints import MIRROR
from vidanimator.model.kinematics import Positions, Quaternions, continuous
from vidanimator.model.motion import Motion

SWAY = 0.5  # seconds: travel is the root's path smoothed over this; what is quicker is sway, and stays
LOOP_BLEND = 0.5  # seconds at each end over which the last pose is led into the first
_FLIP = np.array([-1.0, 1.0, 1.0])


def adjust_playback(motion: Motion, *, in_place: bool = False, mirror: bool = False, loop: bool = False) -> Motion:
    if mirror:
        motion = _mirrored(motion)
    if in_place:
        motion = _in_place(motion)
    return _looped(motion) if loop and motion.frames > 2 else motion


def _mirrored(motion: Motion) -> Motion:
    order = list(MIRROR)
    return replace(
        motion,
        rest=motion.rest[order] * _FLIP,
        root=motion.root * _FLIP,
        rotations=motion.rotations[:, order] * [1, -1, -1, 1],
        shifts=None if motion.shifts is None else motion.shifts[:, order] * _FLIP,
        ground=None if motion.ground is None else motion.ground[:, ::-1],
        contacts=None if motion.contacts is None else motion.contacts[:, ::-1],
        confidence=None if motion.confidence is None else motion.confidence[:, order],
        projection=None,
    )


def _in_place(motion: Motion) -> Motion:
    # Reflecting the path through its ends keeps a steady walk straight to the last frame.
    margin = int(4 * SWAY * motion.fps) + 1
    padded = np.pad(motion.root, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    travel = ndimage.gaussian_filter1d(padded, SWAY * motion.fps, axis=0)[margin:-margin] * [1, 0, 1]
    return replace(motion, root=motion.root - travel, treadmill=travel)


def _looped(motion: Motion) -> Motion:
    shifts = np.zeros((*motion.rotations.shape[:2], 3)) if motion.shifts is None else motion.shifts
    rotations, moves = close_loop(motion.rotations, np.concatenate([motion.root[:, None], shifts[:, 1:]], 1), motion)
    root, moves[:, 0] = moves[:, 0].copy(), 0
    return replace(motion, root=root, rotations=rotations, shifts=None if motion.shifts is None else moves, loops=True)


def close_loop(rotations: Quaternions, translations: Positions, motion: Motion) -> tuple[Quaternions, Positions]:
    """Give the last frame the first one's pose, and make the ends meet at one speed. The root's travel is kept."""
    span = min(LOOP_BLEND * motion.fps, (motion.frames - 1) / 2)
    frames = np.arange(motion.frames)
    first, last = np.minimum(frames / span, 1), np.minimum(frames[::-1] / span, 1)
    # Cubic Hermite curves: half of the gap, and half of the change of speed, go to each end.
    for_gap = ((1 - first) ** 2 * (1 + 2 * first) - (1 - last) ** 2 * (1 + 2 * last)) / 2
    for_speed = span * (first * (1 - first) ** 2 + last * (1 - last) ** 2) / 2

    def offsets(gap: np.ndarray, change_of_speed: np.ndarray) -> np.ndarray:
        return np.multiply.outer(for_gap, gap) + np.multiply.outer(for_speed, change_of_speed)

    steps = np.diff(translations, axis=0)
    moves = offsets(translations[-1] - translations[0], steps[-1] - steps[0])
    if motion.treadmill is None:
        moves[:, 0, ::2] = 0
    turns = Rotation.from_quat(rotations)
    speeds = (turns[-2].inv() * turns[-1]).as_rotvec() - (turns[0].inv() * turns[1]).as_rotvec()
    turns = turns * Rotation.from_rotvec(offsets((turns[0].inv() * turns[-1]).as_rotvec(), speeds))
    return continuous(turns.as_quat()), translations + moves
