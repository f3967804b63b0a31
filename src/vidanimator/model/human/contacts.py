"""When a human's feet are still, and how high they are."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from vidanimator.model.clip import Clip
from vidanimator.model.roles import SIDES

# Speeds and heights are for a human whose hips stand this high, and scale with them.
HIP_HEIGHT = 0.9  # metres
STILL_SPEEDS = (0.16, 0.34)  # m/s of the slower of ankle and toe: wholly still below the first, free above the second
GROUNDED_HEIGHTS = (0.05, 0.1)  # metres: a still foot this far above the floor, or less, is meant to be on it
LOWEST_HEIGHTS = (0.12, 0.2)  # the same for the lower foot, which must be what the human stands on
MOVED = 0.001  # metres
SETTLE = 0.025  # seconds over which a foot comes to the floor and leaves it


@dataclass(frozen=True)
class Contacts:
    """Columns are the left foot and the right."""

    still: Float[np.ndarray, "frames 2"]  # from 0 to 1, between a frame and the next
    clearance: Float[np.ndarray, "frames 2"]  # metres from the sole to the floor; 0 when it stands


def foot_contacts(motion: Clip) -> Contacts:
    still, heights = _feet(motion)
    clearance = (heights - (ground_heights(motion) if motion.ground is None else motion.ground)).clip(min=0)
    return Contacts(still, ndimage.gaussian_filter1d(clearance, SETTLE * motion.fps, axis=0, mode="nearest"))


def ground_heights(motion: Clip) -> Float[np.ndarray, "frames 2"]:
    """The floor under each foot, from where it last and next stands: a captured floor is never quite level."""
    still, heights = _feet(motion)
    scaled = heights * HIP_HEIGHT / motion.skeleton.hip_height
    lower = heights <= heights.min(axis=1, keepdims=True)
    near = np.maximum(falling(scaled, GROUNDED_HEIGHTS), lower * falling(scaled, LOWEST_HEIGHTS))
    standing = near * np.maximum(still, np.concatenate([still[:1], still[:-1]])) > 0.9
    frames, ground = np.arange(motion.frames), np.zeros_like(heights)
    for side, stands in enumerate(standing.T):
        if stands.any():
            ground[:, side] = np.interp(frames, frames[stands], heights[stands, side])
    return ground


def without_moved_contacts(motion: Clip, before: Clip) -> Clip:
    """Forget the stored contacts of each foot that is no longer where it was `before`."""
    if motion.contacts is None:
        return motion
    joints = _foot_joints(motion)
    moved = np.linalg.norm((motion.world()[1] - before.world()[1])[:, joints], axis=-1).max(axis=-1) > MOVED
    return replace(motion, contacts=np.where(moved, 0.0, motion.contacts))


def _foot_joints(motion: Clip) -> list[list[int]]:
    return [[motion.skeleton.index(side + name) for name in ("Foot", "ToeBase")] for side in SIDES]


def _feet(motion: Clip) -> tuple[np.ndarray, np.ndarray]:
    """How still each foot is, and the height of its sole."""
    joints = _foot_joints(motion)
    positions = motion.world()[1][:, joints]
    if motion.treadmill is not None:
        positions += motion.treadmill[:, None, None]
    steps = np.diff(positions, axis=0, append=positions[-1:])
    steps[-1] = steps[max(len(steps) - 2, 0)]
    rate = motion.fps / motion.speed  # slow motion does not make a swinging foot a still one
    speeds = np.linalg.norm(steps, axis=-1).min(axis=-1) * rate * HIP_HEIGHT / motion.skeleton.hip_height
    still = falling(speeds, STILL_SPEEDS)
    if motion.contacts is not None:  # capture saw these feet stand, even where its doubt about depth lets them creep
        still = np.maximum(
            still, np.minimum(motion.contacts, np.concatenate([motion.contacts[1:], motion.contacts[-1:]]))
        )
    return still, (positions[..., 1] - motion.skeleton.positions[joints, 1]).min(axis=-1)


def falling(values: np.ndarray, limits: tuple[float, float]) -> np.ndarray:
    """1 up to the first limit and 0 from the second, smoothly."""
    share = np.clip((limits[1] - values) / (limits[1] - limits[0]), 0, 1)
    return share * share * (3 - 2 * share)
