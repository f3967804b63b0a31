"""Copy a video into a form that every browser plays."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vidanimator.formats.video_in import probe_video, read_frames
from vidanimator.formats.video_out import write_mp4
from vidanimator.reporting import Reporter

LONGEST_SIDE = 854  # pixels
FASTEST = 30.0  # frames a second


def run(reporter: Reporter, path: Path, file: Path) -> None:
    video = probe_video(path)
    fps, scale = min(video.fps, FASTEST), min(LONGEST_SIDE / max(video.width, video.height), 1)
    width, height = (max(2 * round(scale * side / 2), 2) for side in (video.width, video.height))
    frames = max(round(video.duration * fps), 1)

    def pictures() -> Iterator[np.ndarray]:
        source = read_frames(path, 0.0, np.inf)
        now, coming = next(source), next(source, None)
        for frame in range(frames):
            while coming is not None and coming[0] <= (frame + 0.5) / fps:
                now, coming = coming, next(source, None)
            reporter.progress(frame, frames)
            yield np.array(now[1].resize((width, height), reducing_gap=2))

    write_mp4(pictures(), fps, file, path, 0.0, reporter)
