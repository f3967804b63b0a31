"""What a project may set of polish. Light to import."""

from dataclasses import dataclass
from typing import Annotated

from vidanimator.ranges import Range


@dataclass(frozen=True)
class PolishSettings:
    feet: bool = True  # stop standing feet from sliding
    floor: bool = True  # keep every part out of the floor
    arms: bool = True  # keep the limbs out of the trunk, the head and each other
    touch: bool = True  # put a hand where the human's touches the body, the other hand or the floor
    # The weight of a standing foot's speed, against 1 for its distance from its place under the body.
    foot_grip: Annotated[float, Range(0, 100, "seconds")] = 12.0
    # The time over which a foot's correction is smoothed.
    foot_smoothing: Annotated[float, Range(0, 0.5, "seconds")] = 0.07
    # An arm's depth in the body costs as much as moving the whole arm this many times as far.
    arm_stiffness: Annotated[float, Range(0, 20)] = 5.0
    # The time over which an arm's correction is smoothed.
    arm_smoothing: Annotated[float, Range(0.01, 0.5, "seconds")] = 0.09
    sway: float = 1.0  # how far tails, ears, hair and leaves swing; 0 holds them stiff
