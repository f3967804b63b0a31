"""Feet that stay where they are put, and that are as far from the floor as the human's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from vidanimator.model.human.contacts import Contacts, falling
from vidanimator.model.retargeting.stance import OFF_THE_FLOOR, Leg
from vidanimator.model.roles import ARM
from vidanimator.polish.body import Body
from vidanimator.polish.curves import envelope, soft_least
from vidanimator.polish.posed import Markers, Posed
from vidanimator.polish.rows import Rows

SOLE_DEPTH = 0.004  # heights above a sole's lowest point over which points share in bearing weight
SOLE_RANGE = 0.06  # heights: a point that is always this far above its leg's lowest is no part of the sole
LIFTED = (0.22, 0.32)  # of a leg's length: a foot that transfer holds this much higher than its human's is left there
LIFT_EASE = 0.08  # seconds
STANDING_WEIGHT, SWINGING_WEIGHT = 30.0, 2.0  # on a sole's height
SWINGING = (0.0, 0.08)  # metres of the human's clearance, over which one weight becomes the other


@dataclass(frozen=True)
class Sole:
    """The underside of a leg, or of a character with no legs."""

    markers: Markers
    heights: Float[np.ndarray, " frames"]  # metres that its lowest point should be above the floor
    standing: Float[np.ndarray, " frames"]  # from 0 to 1
    still: Float[np.ndarray, " frames"]  # from 0 to 1, between a frame and the next


@dataclass(frozen=True)
class Clearance:
    sole: Sole

    def rows(self, posed: Posed) -> Iterator[Rows]:
        markers, heights, frames = self.sole.markers, posed.heights(self.sole.markers), np.arange(len(posed.turns))
        bearing = soft_least(heights, SOLE_DEPTH * posed.height)
        middle = Markers(bearing @ markers.points, bearing @ markers.weights)
        weights = SWINGING_WEIGHT * (STANDING_WEIGHT / SWINGING_WEIGHT) ** self.sole.standing[posed.span]
        misses = weights * (heights.min(axis=1) - self.sole.heights[posed.span])
        yield Rows.along(frames, middle.weights, posed.points_in(frames, middle), np.outer(weights, [0, 1, 0]), misses)


@dataclass(frozen=True)
class Grip:
    """The part of a still sole that bears weight does not move across the floor."""

    sole: Sole
    treadmill: Float[np.ndarray, "frames 3"]
    grip: float  # seconds

    def rows(self, posed: Posed) -> Iterator[Rows]:
        markers, heights, still = self.sole.markers, posed.heights(self.sole.markers), self.sole.still[posed.span]
        frames = np.flatnonzero(still[:-1])
        bearing = soft_least((heights[frames] + heights[frames + 1]) / 2, SOLE_DEPTH * posed.height)
        middle = Markers(bearing @ markers.points, bearing @ markers.weights)
        ends = np.stack([posed.points_in(frames + lag, middle) for lag in (0, 1)], axis=1)
        slips = ends[:, 1] - ends[:, 0] + np.diff(self.treadmill[posed.span], axis=0)[frames]
        weights = self.grip * posed.fps * still[frames] ** 3
        for axis in 0, 2:
            ways = weights[:, None, None] * np.outer([-1, 1], np.eye(3)[axis])
            yield Rows.along(frames, middle.weights, ends, ways, weights * slips[:, axis])


def find_soles(body: Body, posed: Posed, contacts: Contacts, scale: float) -> list[Sole]:
    """`scale` is the metres that the character covers for each of the human's."""
    anatomy = body.anatomy
    if not body.legs:
        low = np.unique(anatomy.strongest[anatomy.vertices[:, 1] < OFF_THE_FLOOR * anatomy.height]).tolist()
        base = [bone for bone in low if anatomy.parts[bone] not in ARM] or low or anatomy.body
        flight = contacts.clearance.min(axis=1)
        return [Sole(_underside(posed, base), scale * flight, falling(flight, SWINGING), np.zeros(len(flight)))]
    undersides, sides = [_underside(posed, leg.bones) for leg in body.legs], [leg.side for leg in body.legs]
    clearance = contacts.clearance[:, sides]
    excess = np.stack([posed.heights(each).min(axis=1) for each in undersides], axis=1) - scale * clearance
    # What all the feet have to spare is the body's height, and not a lift.
    excess -= excess.min(axis=1, keepdims=True).clip(min=0)
    lengths = np.array([_length(body, leg) for leg in body.legs])
    lifted = envelope(1 - falling(excess / lengths, LIFTED), LIFT_EASE * posed.fps).clip(0, 1)
    heights, standing = scale * clearance + lifted * excess, falling(clearance, SWINGING) * (1 - lifted)
    still = contacts.still[:, sides] * (1 - lifted)
    return [Sole(*each) for each in zip(undersides, heights.T, standing.T, still.T, strict=True)]


def _underside(posed: Posed, bones: list[int]) -> Markers:
    outline = Markers.outline(posed.anatomy, bones)
    heights = posed.heights(outline)
    return outline[(heights - heights.min(axis=1, keepdims=True)).min(axis=0) < SOLE_RANGE * posed.height]


def _length(body: Body, leg: Leg) -> float:
    """A stub counts as longer, since the hips' ordinary sway lifts it by much of its length."""
    return max(body.anatomy.heads[leg.joints[0], 1], 2 * OFF_THE_FLOOR * body.anatomy.height)
