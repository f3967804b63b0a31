"""Copy a video into a form that every browser plays."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vidanimator.formats.video.nearest_frames import nearest_frames
from vidanimator.formats.video.reader import probe_video
from vidanimator.formats.video.writer import even_size, write_mp4
from vidanimator.reporting import Reporter

LONGEST_SIDE = 854  # pixels
FASTEST = 30.0  # frames a second


def write_preview(path: Path, file: Path, reporter: Reporter) -> None:
    video = probe_video(path)
    fps, size = min(video.fps, FASTEST), even_size((video.width, video.height), LONGEST_SIDE)
    times = np.arange(max(round(video.duration * fps), 1)) / fps

    def pictures() -> Iterator[np.ndarray]:
        for frame, picture in enumerate(nearest_frames(path, times)):
            reporter.progress(frame, len(times))
            yield np.array(picture.resize(size, reducing_gap=2))

    write_mp4(pictures(), fps, file, path, 0.0, reporter)
