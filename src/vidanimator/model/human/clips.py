"""Clips on the human skeleton."""

from typing import Any

import numpy as np
from jaxtyping import Float

from vidanimator.model.clip import Clip
from vidanimator.model.human.joints import JOINTS, PARENTS
from vidanimator.model.kinematics import Positions, Quaternions
from vidanimator.model.skeleton import Skeleton


def human_skeleton(rest: Float[np.ndarray, "joints 3"]) -> Skeleton:
    """`rest` is each joint's world position in the T-pose, with the soles on the floor."""
    return Skeleton.from_positions(JOINTS, PARENTS, JOINTS, rest)


def human_clip(
    fps: float,
    rest: Float[np.ndarray, "joints 3"],
    root: Float[np.ndarray, "frames 3"],
    rotations: Quaternions,
    shifts: Positions | float = 0.0,
    **fields: Any,
) -> Clip:
    """`root` is the path of Hips, and `shifts` move the other joints in their parents' frames."""
    skeleton = human_skeleton(rest)
    translations = np.tile(skeleton.translations, (len(root), 1, 1)) + shifts
    translations[:, 0] = root
    return Clip(skeleton, fps, rotations, translations, **fields)
