"""Nothing goes under the floor: not a foot, a hand, a tail, a head or a belly."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vidanimator.polish.curves import envelope
from vidanimator.polish.posed import Markers, Posed
from vidanimator.polish.rows import APPROACH, Rows

WEIGHT = 60.0  # on the depth of the points that are under it, shared between them
SLACK = 0.0003  # heights by which a point may dip, so that a flat sole is not held by every one of its points
DEEPEST = 0.001  # heights
LIFT_EASE = 0.03  # seconds
IN_RANGE = 0.25  # heights: a point that transfer keeps further than this above the lowest is not watched


@dataclass(frozen=True)
class Floor:
    markers: Markers

    @staticmethod
    def under(posed: Posed) -> "Floor":
        outline = Markers.outline(posed.anatomy, posed.anatomy.body)
        heights = posed.heights(outline)
        heights -= heights.min(axis=1, keepdims=True).clip(min=0)
        return Floor(outline[heights.min(axis=0) < IN_RANGE * posed.height])

    def enforced(self, posed: Posed) -> Posed:
        """With the whole body raised by what the solve has left under the floor, where its terms cannot all be met."""
        depths = -posed.heights(self.markers).min(axis=1) - DEEPEST * posed.height
        positions = posed.positions.copy()
        positions[:, posed.anatomy.body, 1] += envelope(depths.clip(min=0), LIFT_EASE * posed.fps)[:, None]
        return replace(posed, positions=positions)

    def rows(self, posed: Posed) -> Iterator[Rows]:
        heights = posed.heights(self.markers) + SLACK * posed.height
        # Each bone's deepest point stands for it.
        owners = self.markers.weights.argmax(axis=1)
        for own in (np.flatnonzero(owners == bone) for bone in np.unique(owners[heights.min(axis=0) < 0])):
            deepest = own[heights[:, own].argmin(axis=1)]
            frames = np.flatnonzero(heights[np.arange(len(heights)), deepest] < 0)
            markers, misses = self.markers[deepest[frames]], APPROACH * WEIGHT * heights[frames, deepest[frames]]
            yield Rows.along(
                frames, markers.weights, posed.points_in(frames, markers), np.array([0, WEIGHT, 0]), misses
            )
