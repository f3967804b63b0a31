"""The detect step. It is the slowest by far, so one that the store holds for a longer trim serves a shorter one."""

import json
import math
from contextlib import suppress
from dataclasses import replace

from vidanimator.capture.choice import Spot
from vidanimator.capture.detect.model_files import model_files
from vidanimator.conf.schema import Project
from vidanimator.engine.keys import Keys
from vidanimator.engine.store.entries import MANIFEST
from vidanimator.engine.store.layout import Layout
from vidanimator.tasks.step import Step

STAGE = "detect"
SPOT_MARGIN = 0.5  # seconds detected on each side of a `video.person` that lies outside the trim


def detect_step(project: Project) -> Step:
    video, models, fast = project.video, project.capture.model_dir, project.capture.option == "fast"
    start, end = first_asked, last_asked = video.start or 0.0, video.end
    if isinstance(spot := video.person, Spot):
        if spot.time < start:
            start, first_asked = spot.time, max(spot.time - SPOT_MARGIN, 0.0)
        if end is not None and spot.time > end:
            end, last_asked = spot.time, spot.time + SPOT_MARGIN
    arguments = {"path": video.path, "start": first_asked or None, "end": last_asked, "model_dir": models, "fast": fast}
    step, keys = Step(STAGE, STAGE, arguments, model_files(models)), Keys()
    for first, last, key in sorted(_stored_spans(project), key=lambda span: span[1] - span[0]):
        # An entry holds the time at which its clip ended, whether it was trimmed there or the video ran out.
        for asked in [last] * (last >= (math.inf if end is None else end)) + [None]:
            wider = replace(step, arguments=arguments | {"start": first or None, "end": asked})
            if first <= start and keys.of(wider, {}) == key:
                return wider
    return step


def _stored_spans(project: Project) -> list[tuple[float, float, str]]:
    """Of every video's entries. A wrong one does no harm, since its key would not match."""
    spans = []
    for entry in Layout(project.artifacts).entries(STAGE):
        with suppress(OSError, ValueError, KeyError, TypeError):
            fields = json.loads((entry / MANIFEST).read_bytes())["body"]["value"]["fields"]
            spans.append((float(fields["start"]), float(fields["end"]), entry.stem))
    return spans
