"""Names for places on a body that mean the same on bodies of any proportions."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from vidanimator.model.roles import SIDES, TRUNK, both_sides

# The parts that a hand may rest on, by region.
REGIONS = {"head": ("Head",), "trunk": (*sorted(TRUNK | both_sides("Shoulder")), "Neck")} | {
    side: (side + "UpLeg", side + "Leg", side + "Foot") for side in SIDES
}
BULK = (3, 97)  # percentiles of a region's surface between which its box lies, so that a horn or a tail does not count
LEVEL_WEIGHT = 3.0  # radians round a trunk, or round a leg, that count for as much as the length of a trunk or a thigh


@dataclass(frozen=True)
class Chart:
    """On a head, a place is a direction from the middle. On a trunk or a leg, it is a level and a bearing."""

    spine: Float[np.ndarray, "levels 3"]  # points on the axis, from the lowest up; one for a head
    radii: Float[np.ndarray, "3"]

    @staticmethod
    def of(region: str, points: Float[np.ndarray, "points 3"], joints: dict[str, np.ndarray]) -> "Chart":
        """From the region's surface, and the joints' positions by role, both at rest."""
        low, high = np.percentile(points, BULK, axis=0)
        middle, radii = (low + high) / 2, np.maximum((high - low) / 2, 1e-6)
        if region == "head":
            return Chart(middle[None], radii)
        if region == "trunk":
            spine = np.tile(np.median(points, axis=0), (2, 1))
            spine[:, 1] = [np.mean([joints[side + part][1] for side in SIDES]) for part in ("UpLeg", "Arm")]
        else:
            spine, radii = np.array([joints[region + part] for part in ("Foot", "Leg", "UpLeg")]), np.ones(3)
        if np.diff(spine[:, 1]).min() <= 0:  # not built as a human is, so its own box must do
            spine = middle + np.outer(np.linspace(-1, 1, len(spine)), [0, radii[1], 0])
        return Chart(spine, radii)

    def outward(self, points: Float[np.ndarray, "points 3"]) -> Float[np.ndarray, "points 3"]:
        """The direction of each point from the middle or the axis, as if the region were round."""
        offsets = points - np.stack([np.interp(points[:, 1], self.spine[:, 1], each) for each in self.spine.T], axis=1)
        offsets = offsets / self.radii * [1, len(self.spine) == 1, 1]
        return offsets / (np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-12)

    def places(self, points: Float[np.ndarray, "points 3"]) -> Float[np.ndarray, "points 3"]:
        places, heights = self.outward(points), self.spine[:, 1]
        if len(heights) > 1:
            below = np.searchsorted(heights[1:-1], points[:, 1])
            places[:, 1] = LEVEL_WEIGHT * (below + (points[:, 1] - heights[below]) / np.diff(heights)[below])
        return places
