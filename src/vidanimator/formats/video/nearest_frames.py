"""A video's pictures at the times of another clip's frames."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from jaxtyping import Float
from PIL.Image import Image

from vidanimator.formats.video.reader import read_frames


def nearest_frames(path: Path, times: Float[np.ndarray, " frames"]) -> Iterator[Image]:
    """The video's nearest picture to each of the rising `times`. The last one stands for any time after it."""
    frames = read_frames(path, float(times[0]), np.inf)
    now, coming = next(frames), next(frames, None)
    for time in times:
        while coming is not None and coming[0] - time < time - now[0]:
            now, coming = coming, next(frames, None)
        yield now[1]
