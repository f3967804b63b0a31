"""Follows one person through a video."""

import math
from pathlib import Path

import numpy as np
from PIL.Image import Image

from vidanimator.capture.blazepose import BlazePose, Crop, Sighting
from vidanimator.capture.landmarks import Landmarks
from vidanimator.capture.model_files import model_files
from vidanimator.errors import InputError
from vidanimator.formats.video_in import clip_span, probe_video, read_frames
from vidanimator.reporting import SILENT, Reporter

LEAST_STEP = 1 / 36  # seconds between the frames looked at: every other one at 50 or 60 a second
SPARSE_STEP = 1 / 18  # seconds between frames from which each is looked at twice, plain and mirrored
MEMORY = 1.0  # seconds for which a lost person is sought only near where they were
NEARBY = 0.5  # of the last crop's side
TILE = 0.6  # of the frame's shorter side: the regions in which small people are sought
SETTLING = 2  # further looks at a person just detected
SHORTEST_VISIT = 0.3  # seconds: anything seen for less is taken for a false detection


def detect_landmarks(
    path: Path, start: float | None, end: float | None, model_dir: Path | None = None, reporter: Reporter = SILENT
) -> Landmarks:
    """The landmarks of the largest person, from `start` to `end` seconds; None keeps that end of the video."""
    info = probe_video(path)
    start, end = clip_span(path, info, start, end)
    tracker = _Tracker(BlazePose(*model_files(model_dir)))
    twice = 1 / info.fps > SPARSE_STEP
    times, rows, handedness = [], [], []
    total = math.ceil((end - start) * info.fps)
    width, height = info.width, info.height
    for index, (time, frame) in enumerate(read_frames(path, start, end, LEAST_STEP)):
        # Mirroring every other frame averages out the model's left-right bias at no cost.
        mirrored = index % 2 == 1
        sightings = [tracker.follow(frame, time, mirrored)]
        if twice and sightings[0] is not None:
            sightings.append(tracker.model.sight(frame, sightings[0].next_crop, not mirrored))
        rows.append(_average([sighting for sighting in sightings if sighting is not None]))
        times.append(time)
        handedness.append(0.0 if twice else -1.0 if mirrored else 1.0)
        width, height = frame.size
        reporter.progress(min(round((time - start) * info.fps), total), total)
    reporter.progress(total, total)

    table = np.array(rows, np.float32).reshape(-1, 33, 6)
    found = _lasting(np.count_nonzero(table, axis=(1, 2)) > 0, np.array(times), end)
    if not found.any():
        raise InputError(
            f"Nobody was found in {path} between {start:g} s and {end:.1f} s; "
            f"use a clip that shows a person, head included, for at least {SHORTEST_VISIT:g} s."
        )
    table[~found] = 0
    image, world, visibility = table[..., :2], table[..., 2:5], table[..., 5]
    return Landmarks(start, end, width, height, np.array(times), found, image, world, visibility, np.array(handedness))


class _Tracker:
    """Each sighting gives the next frame's crop. The detector runs only when that crop holds nobody."""

    def __init__(self, model: BlazePose) -> None:
        self.model = model
        self._crop: Crop | None = None
        self._last_seen = -math.inf
        self._searches = 0

    def follow(self, frame: Image, time: float, mirrored: bool) -> Sighting | None:
        if time - self._last_seen > MEMORY + SPARSE_STEP:
            self._crop = None
        sighting = None if self._crop is None else self.model.sight(frame, self._crop, mirrored)
        sighting = sighting or self._search(frame, mirrored)
        if sighting is not None:
            self._crop, self._last_seen = sighting.next_crop, time
        return sighting

    def _search(self, frame: Image, mirrored: bool) -> Sighting | None:
        whole = Crop(np.array(frame.size) / 2, max(frame.size))
        if (last := self._crop) is None:
            people = self.model.find_people(frame, whole) or self.model.find_people(frame, self._next_tile(frame))
            people.sort(key=lambda person: -person.side)
        else:
            people = self.model.find_people(frame, Crop(last.centre, 1.5 * last.side))
            people = [person for person in people if math.dist(person.centre, last.centre) < NEARBY * last.side]
            people.sort(key=lambda person: math.dist(person.centre, last.centre))
        for person in people:
            # The detector's crop is rough, and the first landmarks from it serve only to place a better one.
            sighting = self.model.sight(frame, person, mirrored)
            for _ in range(SETTLING):
                sighting = sighting and self.model.sight(frame, sighting.next_crop, mirrored)
            if sighting:
                return sighting
        return None

    def _next_tile(self, frame: Image) -> Crop:
        """One of the overlapping squares that cover the frame, a different one on each call."""
        side = TILE * min(frame.size)
        xs, ys = (np.linspace(side / 2, size - side / 2, math.ceil(size / side + 0.3)) for size in frame.size)
        self._searches += 1
        row, column = divmod(self._searches % (len(xs) * len(ys)), len(xs))
        return Crop(np.array([xs[column], ys[row]]), side)


def _average(sightings: list[Sighting]) -> np.ndarray:
    """Each landmark's image point, world point and visibility side by side; zero for no sighting."""
    rows = [np.column_stack([sighting.image, sighting.world, sighting.visibility]) for sighting in sightings]
    return np.mean(rows, axis=0) if rows else np.zeros((33, 6))


def _lasting(found: np.ndarray, times: np.ndarray, end: float) -> np.ndarray:
    """`found` without the visits that are too brief to be a person. A moment's loss does not end a visit."""
    lasting, lengths, frames = found.copy(), np.diff(times, append=end), np.flatnonzero(found)
    for visit in np.split(frames, 1 + np.flatnonzero(np.diff(times[frames]) > MEMORY)):
        lasting[visit] = lengths[visit].sum() >= SHORTEST_VISIT - 1e-6
    return lasting
