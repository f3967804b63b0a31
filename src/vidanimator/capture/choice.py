"""What `video.person` holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Spot:
    """A point on a person. Unlike a rank, it keeps its meaning when the clip is trimmed or a model changes."""

    time: float  # seconds in the source file
    x: float  # 0 at the picture's left, 1 at its right
    y: float  # 0 at its top, 1 at its bottom


Person = int | Spot  # a rank by prominence, from 0
