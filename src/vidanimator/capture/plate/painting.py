"""Paints the performers out of a whole clip, in memory that does not grow with it.

Every so often a key frame is emptied with care, from the other key frames around it and a few from all over the clip.
Each frame then takes its background from the key frames before and after it.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise, starmap
from pathlib import Path

import cv2
import numpy as np
from jaxtyping import Float

from vidanimator.capture.detect.blazepose import LANDMARK_SIZE
from vidanimator.capture.people import People
from vidanimator.capture.plate.alignment import View
from vidanimator.capture.plate.filling import Interval, emptied, paint_out
from vidanimator.capture.plate.silhouettes import Silhouette
from vidanimator.capture.plate.views import Viewer
from vidanimator.formats.video.nearest_frames import nearest_pixels
from vidanimator.formats.video.writer import MASTER, write_video
from vidanimator.limits import LARGEST_SIDE
from vidanimator.model.footage import Plate
from vidanimator.reporting import SILENT, Reporter
from vidanimator.threads import in_order

KEY_STEP = 0.5  # seconds
FEWEST_KEYS = 8
NEAR_KEYS = 12  # on each side of one, from which it is filled
FAR_KEYS = 8  # from all over a longer clip

Painted = tuple[np.ndarray, list[Silhouette]]


def write_plate(
    video: Path,
    people: People,
    performers: list[int],
    model: Path,
    fps: float,
    path: Path | None,
    reporter: Reporter = SILENT,
) -> Plate:
    """With no `path` nobody is painted out, and only those who are in front are found."""
    times = people.start + np.arange(max(round((people.end - people.start) * fps), 1)) / fps
    viewer, passers = Viewer(people, performers, model), list[tuple[int, np.ndarray, np.ndarray]]()

    def pictures(jobs: Iterator[Callable[[], Painted]]) -> Iterator[np.ndarray]:
        for frame, (pixels, found) in enumerate(in_order(jobs)):
            passers.extend((frame, each.placing, np.packbits(each.mask, axis=1)) for each in found)
            reporter.progress(frame + 1, len(times))
            yield pixels

    if path:
        write_video(MASTER, pictures(_painting(video, viewer, times, fps)), fps, path)
    else:
        pairs = zip(nearest_pixels(video, times), times, strict=True)
        for _ in pictures(partial(_passers, viewer, *pair) for pair in pairs):
            pass
    frames, placings, silhouettes = zip(*passers, strict=True) if passers else ((), (), ())
    bits = np.array(silhouettes, np.uint8).reshape(-1, LANDMARK_SIZE, LANDMARK_SIZE // 8)
    return Plate(times, fps, np.array(frames, int), np.reshape(placings, (-1, 2, 3)), bits)


def _passers(viewer: Viewer, pixels: np.ndarray, time: float) -> Painted:
    return pixels, viewer.look(pixels, time, needs_hole=False).passers


def _painting(
    video: Path, viewer: Viewer, times: Float[np.ndarray, " frames"], fps: float
) -> Iterator[Callable[[], Painted]]:
    def paint(pixels: np.ndarray, time: float, interval: Interval, progress: float) -> Painted:
        scenery, (height, width) = viewer.look(pixels, time), pixels.shape[:2]
        painted = paint_out(scenery.view, scenery.hole, interval, progress)[:height, :width]
        if height % 2 or width % 2:
            painted = cv2.copyMakeBorder(painted, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        return np.ascontiguousarray(painted), scenery.passers

    count = max(round(len(times) / fps / KEY_STEP) + 1, FEWEST_KEYS)
    frames = np.unique(np.linspace(0, len(times) - 1, count).round().astype(int))
    keys = _emptied_keys(video, viewer, times[frames])
    pairs = pairwise(keys if len(frames) > 1 else [next(keys)] * 2)
    intervals, latest = _ahead(starmap(Interval.of, pairs)), 0
    interval = next(intervals)
    for frame, pixels in enumerate(nearest_pixels(video, times, LARGEST_SIDE)):
        if frame and frame > frames[latest + 1]:
            interval, latest = next(intervals), latest + 1
        progress = (frame - frames[latest]) / (frames[latest + 1] - frames[latest]) if frame else 0.0
        yield partial(paint, pixels, times[frame], interval, progress)


def _ahead(intervals: Iterator[Interval]) -> Iterator[Interval]:
    """Each is made on another thread, while the frames of the one before are painted."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, intervals, None)
        while interval := coming.result():
            coming = pool.submit(next, intervals, None)
            yield interval


def _emptied_keys(video: Path, viewer: Viewer, times: Float[np.ndarray, " keys"]) -> Iterator[View]:
    def views(moments: np.ndarray) -> Iterator[View]:
        pairs = zip(nearest_pixels(video, moments, LARGEST_SIDE), moments, strict=True)
        return (each.view for each in in_order(partial(viewer.look, *pair) for pair in pairs))

    spread = np.linspace(0, len(times) - 1, FAR_KEYS * (len(times) > 2 * NEAR_KEYS)).astype(int)
    far = {int(key): next(views(times[key : key + 1])) for key in spread}
    near, coming, last = dict[int, View](), enumerate(views(times)), None
    for key in range(len(times)):
        while len(near) < 2 * NEAR_KEYS and (following := next(coming, None)):
            near[following[0]] = following[1]
        if key >= NEAR_KEYS and (following := next(coming, None)):
            near.pop(min(near))
            near[following[0]] = following[1]
        known = far | near
        others = (known[other] for other in sorted(known.keys() - {key}, key=lambda other: (abs(other - key), other)))
        yield (last := emptied(near[key], others, last))
