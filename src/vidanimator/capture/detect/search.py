"""Finds the people in one frame: where they are expected, and wherever else it is asked to search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vidanimator.capture.detect.blazepose import BlazePose, Crop, Sighting
from vidanimator.capture.detect.frames import Frame
from vidanimator.capture.landmarks import both

TILE = 0.6  # of the frame's shorter side: the regions in which small people are sought
NEARBY = 0.5  # of a lost person's crop: how far away they are sought
KNOWN = 0.14  # of a crop's side: a detection this near a known person is that person
MISFIT = (0.1, 0.25, 0.45)  # a crop that is off by this share of its side, its scale or radians is placed again
SAME = 0.07  # of a crop's side: two sightings whose joints are this near are of one person
SURE, LEAST_SURENESS = 0.6, 0.3  # of a sighting that is not doubted, and of one that may start a track
UPRIGHT_MARGIN = 0.05  # of sureness, by which an upright look must beat a turned one
LEANING = 0.8  # radians
MINOR = 0.5  # of the largest person's size: smaller people get the quick model
ABOUT_TURN = 0.15  # of a crop's side: a change in `facing` that nobody makes between two frames
MOST_PEOPLE = 8  # followed at once; the largest are kept

_JOINTS = both("shoulder", "hip", "knee", "ear")


@dataclass(frozen=True)
class Expected:
    crop: Crop
    minor: bool
    lost: bool
    facing: float


def look(
    model: BlazePose, frame: Frame, mirrored: bool, expected: Sequence[Expected], regions: Sequence[Crop]
) -> list[Sighting]:
    """One sighting for each person, largest first."""
    found: list[Sighting] = []

    def add(sighting: Sighting | None) -> bool:
        """True for someone new. Of two sightings of one person, the surer stays."""
        if sighting is None:
            return False
        twins = [index for index, other in enumerate(found) if _same(sighting, other)]
        if not twins:
            found.append(sighting)
        elif sighting.sureness > found[twins[0]].sureness:
            found[twins[0]] = sighting
        return not twins

    def known(crop: Crop) -> bool:
        return any(_apart(crop, other.next_crop) < KNOWN for other in found)

    def newcomer(crop: Crop) -> Sighting | None:
        # The detector's crop is rough, and the first landmarks from it serve only to place a better one.
        rough = None if known(crop) else _sighted(model, frame, crop, mirrored, quick=True)
        if rough is None or rough.sureness < LEAST_SURENESS or any(_same(rough, other) for other in found):
            return None
        minor = rough.next_crop.side < MINOR * max((other.next_crop.side for other in found), default=0)
        return _sighted(model, frame, rough.next_crop, mirrored, minor or model.fast)

    def followed(person: Expected) -> Sighting | None:
        sighting = _sighted(model, frame, person.crop, mirrored, person.minor or model.fast)
        # The quick model may take a front for a back, for too long to repair afterwards.
        if model.fast and not person.minor and sighting and abs(sighting.facing - person.facing) > ABOUT_TURN:
            return _sighted(model, frame, person.crop, mirrored, quick=False) or sighting
        return sighting

    missing = [person.crop for person in expected if (person.lost and known(person.crop)) or not add(followed(person))]
    for last in missing:
        near = [crop for crop in model.find_people(frame, Crop(last.centre, 1.5 * last.side)) if _near(crop, last)]
        any(add(newcomer(crop)) for crop in sorted(near, key=lambda crop: _apart(crop, last)))
    detected = [crop for region in regions for crop in model.find_people(frame, region)]
    for crop in sorted(detected, key=lambda crop: -crop.side):
        if len(found) < MOST_PEOPLE or crop.side > min(other.next_crop.side for other in found) / MINOR:
            add(newcomer(crop))
    return sorted(found, key=lambda sighting: -sighting.next_crop.side)[:MOST_PEOPLE]


def search_regions(width: int, height: int) -> list[Crop]:
    """The whole frame, then overlapping squares that cover it."""
    side = TILE * min(width, height)
    xs, ys = (np.linspace(side / 2, size - side / 2, math.ceil(size / side + 0.3)) for size in (width, height))
    tiles = [Crop(np.array([x, y]), side) for y in ys for x in xs]
    return [Crop(np.array([width, height]) / 2, max(width, height)), *tiles]


def _sighted(model: BlazePose, frame: Frame, crop: Crop, mirrored: bool, quick: bool) -> Sighting | None:
    """The model finds a person in a crop that is turned wrongly, and keeps to its mistake. So upright is tried too."""
    sighting = _settled(model, frame, crop, mirrored, quick)
    if abs(crop.roll) > LEANING and (sighting is None or sighting.sureness < SURE):
        upright = _settled(model, frame, Crop(crop.centre, crop.side), mirrored, quick)
        if upright and upright.sureness > (sighting.sureness + UPRIGHT_MARGIN if sighting else LEAST_SURENESS):
            sighting = upright
    return sighting


def _settled(model: BlazePose, frame: Frame, crop: Crop, mirrored: bool, quick: bool) -> Sighting | None:
    """Looks again if the person was not where the crop was, as in a fast move."""
    sighting = model.sight(frame, crop, mirrored, quick)
    if sighting is None:
        return None
    better = sighting.next_crop
    misfit = _apart(crop, better), abs(math.log(crop.side / better.side)), abs(roll_between(crop, better))
    return model.sight(frame, better, mirrored, quick) if np.greater(misfit, MISFIT).any() else sighting


def roll_between(first: Crop, second: Crop) -> float:
    return math.remainder(second.roll - first.roll, math.tau)


def _apart(first: Crop, second: Crop) -> float:
    return math.dist(first.centre, second.centre) / min(first.side, second.side)


def _near(crop: Crop, last: Crop) -> bool:
    return math.dist(crop.centre, last.centre) < NEARBY * last.side


def _same(first: Sighting, second: Sighting) -> bool:
    if _apart(first.next_crop, second.next_crop) < KNOWN and min(first.sureness, second.sureness) < SURE:
        return True
    # Each pair's middle, since the model may take one person's left for their right.
    middles = (first.image - second.image)[_JOINTS].reshape(-1, 2, 2).mean(axis=1)
    return bool(np.median(np.linalg.norm(middles, axis=1)) < SAME * max(first.next_crop.side, second.next_crop.side))
