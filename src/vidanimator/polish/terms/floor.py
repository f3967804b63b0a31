"""Nothing goes under the floor: not a foot, a hand, a tail, a head or a belly."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vidanimator.polish.posed import Markers, Posed
from vidanimator.polish.rows import Rows

WEIGHT = 60.0  # on the depth of the points that are under it, shared between them
SLACK = 0.0003  # heights by which a point may dip, so that a flat sole is not held by every one of its points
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

    def rows(self, posed: Posed) -> Iterator[Rows]:
        heights = posed.heights(self.markers) + SLACK * posed.height
        # Each bone's deepest point stands for it.
        owners = self.markers.weights.argmax(axis=1)
        for own in (np.flatnonzero(owners == bone) for bone in np.unique(owners[heights.min(axis=0) < 0])):
            deepest = own[heights[:, own].argmin(axis=1)]
            frames = np.flatnonzero(heights[np.arange(len(heights)), deepest] < 0)
            markers, misses = self.markers[deepest[frames]], WEIGHT * heights[frames, deepest[frames]]
            yield Rows.along(
                frames, markers.weights, posed.points_in(frames, markers), np.array([0, WEIGHT, 0]), misses
            )
