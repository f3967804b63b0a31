"""Replacing a stretch of the motion with a passage between its ends."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.model.clip import Clip

CARRY = 0.3  # seconds: over a longer stretch the speeds at the ends count for less, or limbs would swing far out


def interpolate(motion: Clip, joint: int, first: int, last: int) -> Clip:
    """Redraw the frames between `first` and `last`, for `joint` and all below it.

    The curves leave and arrive at the speeds just outside. If one end lies outside the clip, the other's pose is held.
    """
    from scipy.interpolate import CubicHermiteSpline  # slow to import, and no other patch needs it

    inside = np.arange(max(first + 1, 0), min(last, motion.frames))
    ends = [frame for frame in (first, last) if 0 <= frame < motion.frames]
    if not len(inside) or not ends:
        return motion
    first, last = ends[0], ends[-1]
    samples = [max(first - 1, 0), first, last, min(last + 1, motion.frames - 1)]

    def passage(values: np.ndarray, carried: float = 1.0) -> np.ndarray:
        """From the values at `samples`."""
        if first == last:
            return np.repeat(values[1:2], len(inside), axis=0)
        speeds = carried * np.diff(values, axis=0)[::2]
        return CubicHermiteSpline([first, last], values[1:3], speeds)(inside)

    joints = np.array(motion.skeleton.carried_by(joint))
    carried = min(CARRY * motion.fps / max(last - first, 1), 1)
    known = motion.rotations[samples][:, joints]
    # Measured from halfway between the ends, no rotation comes near the half turn at which a rotation vector jumps.
    start, end = Rotation.from_quat(known[1]), Rotation.from_quat(known[2])
    halfway = start * Rotation.from_rotvec((start.inv() * end).as_rotvec() / 2)
    turns = passage((halfway.inv() * Rotation.from_quat(known)).as_rotvec(), carried)

    rotations, translations = motion.rotations.copy(), motion.translations.copy()
    rotations[np.ix_(inside, joints)] = (halfway * Rotation.from_rotvec(turns)).as_quat()
    translations[np.ix_(inside, joints)] = passage(translations[samples][:, joints], carried)
    return replace(motion, rotations=rotations, translations=translations)
