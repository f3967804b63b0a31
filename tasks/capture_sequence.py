"""Take the motion from a folder of OBJ frames."""

from pathlib import Path

from vidanimator.capture.mesh_sequence import capture_sequence
from vidanimator.capture.resample import resample_motion
from vidanimator.model.motion import Motion
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter, rest: Path, frames: list[Path], start: float | None, end: float | None, fps: float
) -> Motion:
    return resample_motion(capture_sequence(rest, frames, fps, reporter), start, end, fps)
