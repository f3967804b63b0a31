"""Trims a motion and changes its frame rate."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float

from vidanimator.errors import InputError
from vidanimator.model.clip import Clip
from vidanimator.model.kinematics import continuous
from vidanimator.model.limits import LONGEST_CLIP

FRAME_SLACK = 0.01  # of a frame: rounding in times must not drop the last one


def resample_motion(motion: Clip, start: float | None, end: float | None, fps: float) -> Clip:
    """The motion from `start` to `end`, in seconds of its source; None keeps that end."""
    first, last = motion.start, float(motion.times[-1])
    start, end = first if start is None else max(start, first), last if end is None else min(end, last)
    if start > end:
        raise InputError(f"video.start is {start:g} s, but the motion ends at {end:.2f} s; choose an earlier start.")
    if end - start > LONGEST_CLIP:
        raise InputError(
            f"The motion lasts {end - start:g} s, and the limit is {LONGEST_CLIP:g} s; "
            "trim it with video.start and video.end."
        )
    times = start + np.arange(int((end - start) * fps + FRAME_SLACK) + 1) / fps
    places = np.minimum((times - first) * motion.fps, motion.frames - 1)
    # Neighbouring frames differ by little, so a normalised blend is as good as a spherical one.
    blended = replace(motion, rotations=continuous(motion.rotations)).map_curves(lambda curve: _blend(curve, places))
    rotations = continuous(blended.rotations / np.linalg.norm(blended.rotations, axis=-1, keepdims=True))
    return replace(blended, fps=float(fps), start=float(start), rotations=rotations)


def blend_at(clock: Float[np.ndarray, " new"], times: Float[np.ndarray, " frames"], values: np.ndarray) -> np.ndarray:
    """Each frame's values, joined by straight lines and held at the ends."""
    return _blend(values, np.interp(clock, times, np.arange(len(times))))


def _blend(values: Float[np.ndarray, "frames ..."], places: Float[np.ndarray, " new"]) -> Float[np.ndarray, "new ..."]:
    before = places.astype(int)
    after = np.minimum(before + 1, len(values) - 1)
    share = (places - before).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] + share * (values[after] - values[before])
