"""Follows everyone, and the camera, through a video.

Frames go in pairs to two threads. One sees its frame plain and the other mirrored, which averages out the model's
left-right bias at no cost. Each also looks at one of the hands, and the first at the face.
"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.capture.detect.background import Background
from vidanimator.capture.detect.blazepose import BlazePose, Crop, Sighting
from vidanimator.capture.detect.frames import Frame
from vidanimator.capture.detect.hands_and_face import HandsAndFace
from vidanimator.capture.detect.model_files import model_files
from vidanimator.capture.detect.search import Expected, look, search_regions
from vidanimator.capture.detect.tracking import Tracker
from vidanimator.capture.landmarks import FOCAL_LENGTH
from vidanimator.capture.people import People, nobody
from vidanimator.formats.video.lens import tagged_focal_length
from vidanimator.formats.video.reader import clip_span, probe_video, read_pixels
from vidanimator.reporting import SILENT, Reporter

LEAST_STEP = 1 / 36  # seconds between the frames looked at: every other one at 50 or 60 a second
SPARSE_STEP = 1 / 18  # seconds between frames from which each is looked at twice, plain and mirrored
SEARCH_STEP = 0.25  # seconds between searches for newcomers, each of the whole frame and of one tile
ROUGH = 1920  # pixels along a frame from which the fast mode decodes it roughly, since its crops shrink it anyway
SMALL = 256 * 144  # pixels, roughly, in the copy of a frame in which the background and clothes are followed

Models = list[tuple[BlazePose, HandsAndFace]]  # for each thread
Numbered = tuple[int, float, Frame]  # its number, its time and its picture


def load_models(files: Sequence[Path] | None = None, fast: bool = False) -> Models:
    """From what `model_files` gives; by default, all the built-in ones."""
    detector, quick, accurate, *others = files or model_files(None, hands=True, face=True)
    return [(BlazePose(detector, quick, accurate, fast), HandsAndFace(others)) for _ in range(2)]


def detect_people(
    path: Path, start: float | None, end: float | None, models: Models, reporter: Reporter = SILENT
) -> People:
    """From `start` to `end` seconds; None keeps that end of the video."""
    info = probe_video(path)
    start, end = clip_span(path, info, start, end)
    twice, rough = 1 / info.fps > SPARSE_STEP, models[0][0].fast and max(info.width, info.height) >= ROUGH
    pairs = _pairs(read_pixels(path, start, end, LEAST_STEP, reporter, rough), twice)
    if not (pair := next(pairs, [])):
        raise nobody(path, start, end)
    width, height = pair[0][2].size
    factor = max(round(math.sqrt(width * height / SMALL)), 1)
    scale, small = 1 / factor, (width // factor, height // factor)
    tracker, background = Tracker(math.ceil(LEAST_STEP * info.fps) / info.fps), Background(*small)
    whole, *tiles = search_regions(width, height)
    sideways = [Crop(whole.centre, whole.side, roll) for roll in (math.pi / 2, -math.pi / 2, math.pi)]
    times, turns, growths, changes, last = [], [], [], [], pair[0][2].reduced(factor)
    total, searched, searches = math.ceil((end - start) * info.fps), pair[0][1], 0

    with ThreadPoolExecutor(len(models)) as pool:
        opening = partial(look, models[0][0], pair[0][2], False, [])
        tracker.add(0, pair[0][1], opening([whole, *tiles]) or opening(sideways), last, scale)
        while pair:
            empty = not len(tracker.boxes())
            regions = [[whole, *[sideways[searches % len(sideways)]] * empty], [tiles[searches % len(tiles)]]]
            if pair[0][1] - searched >= SEARCH_STEP or empty:
                searched, searches = pair[0][1], searches + 1
            else:
                regions = [[], []]
            jobs = [
                pool.submit(_sightings, *models[side], frame, side, tracker.expected(time), regions[side])
                for side, (_, time, frame) in enumerate(pair)
            ]
            copies = {number: frame.reduced(factor) for number, _, frame in pair}
            for number, time, _ in pair[: len(copies)]:
                turn, growth = background.follow(copies[number], time, scale * tracker.boxes())
                times.append(time)
                turns.append(turn)
                growths.append(growth)
                changes.append(np.abs(copies[number][..., 1].astype(np.int16) - last[..., 1]).mean())
                last = copies[number]
            following = next(pairs, [])
            for (number, time, _), job in zip(pair, jobs, strict=True):
                tracker.add(number, time, job.result(), copies[number], scale)
            reporter.glimpse(pair[-1][1], [(each.image / (width, height)).tolist() for each in jobs[-1].result()])
            reporter.progress(min(round((times[-1] - start) * info.fps), total), total)
            pair = following
    reporter.progress(total, total)

    if not (tracks := tracker.tracks()):
        raise nobody(path, start, end)
    handedness = np.zeros(len(times)) if twice else (-1.0) ** np.arange(len(times))
    camera = np.column_stack([Rotation.from_matrix(np.array(turns)).as_quat(), np.cumsum(growths)])
    sought, lens = (models[0][1].hands, models[0][1].face), tagged_focal_length(path) or FOCAL_LENGTH
    return People(
        start, end, width, height, np.array(times), handedness, camera, np.array(changes), tracks, *sought, lens
    )


def _sightings(
    body: BlazePose, details: HandsAndFace, frame: Frame, side: int, expected: list[Expected], regions: list[Crop]
) -> list[Sighting]:
    return [details.add(frame, each, (side,), not side) for each in look(body, frame, bool(side), expected, regions)]


def _pairs(frames: Iterator[tuple[float, np.ndarray, int]], twice: bool) -> Iterator[list[Numbered]]:
    numbered = ((number, time, Frame(pixels, quarters)) for number, (time, pixels, quarters) in enumerate(frames))
    while pair := list(islice(numbered, 1 if twice else 2)):
        yield 2 * pair if twice else pair
