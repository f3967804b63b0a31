"""What the human's arms are doing, as a few curves that a body of another shape can follow."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from vidanimator.model.clip import Clip
from vidanimator.model.human.contacts import falling
from vidanimator.model.roles import SIDES

GESTURING = (0.33, 0.5)  # of an arm's effort: none below the first, which a stroll's swing stays under
ELBOW_EFFORT = 0.25  # what a right angle at the elbow adds to it, so that a hand on the hip counts
STRIDING = (0.5, 1.0)  # hip heights a second, over which the arms come to swing with the gait
GAIT_EFFORT = 0.7  # what they then need more, to count as a gesture
TRAVEL_EASE = 0.4  # seconds over which the path is smoothed, so that a sway is no travel


@dataclass(frozen=True)
class Gestures:
    """The left arm comes first."""

    hands: Float[np.ndarray, "frames 2 3"]  # from shoulder to wrist, in arm lengths along the chest's axes
    effort: Float[np.ndarray, "frames 2"]  # 0 hanging, 1 held level and 2 overhead, less what the gait explains

    @staticmethod
    def of(human: Clip) -> "Gestures":
        skeleton, (turns, positions) = human.skeleton, human.from_rest()
        arms = [[skeleton.index(side + name) for name in ("Arm", "ForeArm", "Hand")] for side in SIDES]
        bones = np.diff(positions[:, arms], axis=2)
        lengths = np.linalg.norm(bones, axis=3)
        hands = bones.sum(axis=2) / lengths.sum(axis=2)[..., None]
        bend = 1 - np.sum(bones[:, :, 0] * bones[:, :, 1], axis=2) / lengths.prod(axis=2)
        on_chest = hands @ turns[:, skeleton.index("Spine2")]
        # In a bow, an arm is idle whether it hangs to the floor or stays by the side.
        rise = 1 + np.minimum(hands[..., 1], on_chest[..., 1])
        gait = GAIT_EFFORT * (1 - falling(_pace(human, positions[:, skeleton.hips]), STRIDING))
        return Gestures(on_chest, rise + ELBOW_EFFORT * bend.clip(max=1) - gait[:, None])

    @property
    def active(self) -> Float[np.ndarray, "frames 2"]:
        """From 0, for an arm that hangs or swings with the gait, to 1."""
        return 1 - falling(self.effort, GESTURING)


def eased(curve: np.ndarray, seconds: float, fps: float) -> np.ndarray:
    return ndimage.gaussian_filter1d(curve, seconds * fps, axis=0, mode="nearest")


def _pace(human: Clip, hips: Float[np.ndarray, "frames 3"]) -> Float[np.ndarray, " frames"]:
    """Hip heights across the floor, in a second of the source."""
    if human.frames < 2:
        return np.zeros(human.frames)
    path = hips if human.treadmill is None else hips + human.treadmill
    velocity = eased(np.gradient(path[:, ::2], axis=0) * human.fps / human.speed, TRAVEL_EASE, human.fps)
    return np.linalg.norm(velocity, axis=1) / human.skeleton.hip_height
