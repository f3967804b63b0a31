"""Pose keys: the frames at which a patch has set a joint's rotation, and which later keys must leave as they are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.model.clip import Clip


def fade(frames: int, frame: int, before: float, after: float) -> Float[np.ndarray, "frames 1"]:
    """An edit's strength: full at `frame`, along half a cosine to none so many frames before and after it."""
    steps = np.arange(frames) - frame
    away = np.abs(steps) / np.where(steps < 0, before, after)
    return np.where(away < 1, (1 + np.cos(np.pi * away)) / 2, 0)[:, None]


class Keys:
    """A key's span is the number of frames on each side over which it fades."""

    def __init__(self) -> None:
        self._spans: defaultdict[int, dict[int, float]] = defaultdict(dict)  # by joint, then by frame

    def strength(self, frames: int, joints: Sequence[int], frame: int, span: float) -> Float[np.ndarray, "frames 1"]:
        """A new key's fade, which ends at the nearest key that any of its joints has on each side."""
        gaps = [other - frame for joint in joints for other in self._spans[joint]]
        before, after = (min([span, *(side * gap for gap in gaps if side * gap > 0)]) for side in (-1, 1))
        return fade(frames, frame, before, after)

    def add(self, keyed: Clip, unkeyed: Clip, joints: Sequence[int], frame: int, span: float) -> Clip:
        """Note a key that `keyed` now meets. Where its fade meets a neighbour's, the joint goes straight to that one.

        On the way it keeps the movement of `unkeyed`, which has every patch so far but the keys.
        """
        if not 0 <= frame < keyed.frames:
            return keyed
        rotations = keyed.rotations.copy()
        for joint in joints:
            spans = self._spans[joint]
            spans[frame] = span
            for first, last in pairwise(sorted(spans)):
                if frame in (first, last) and 1 < last - first < spans[first] + spans[last]:
                    stretch = np.s_[first : last + 1, joint]
                    own = Rotation.from_quat(unkeyed.rotations[stretch])
                    passage = _passage(Rotation.from_quat(rotations[stretch])) * _passage(own).inv() * own
                    rotations[stretch] = passage.as_quat()
        return replace(keyed, rotations=rotations)


def _passage(turns: Rotation) -> Rotation:
    """The short way from the first to the last, easing out and in."""
    shares = (1 - np.cos(np.linspace(0, np.pi, len(turns)))) / 2
    return turns[0] * Rotation.from_rotvec(np.outer(shares, (turns[0].inv() * turns[-1]).as_rotvec()))
