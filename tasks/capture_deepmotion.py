"""Have DeepMotion capture the video, unless that is already paid for."""

from pathlib import Path

from vidanimator.capture.deepmotion import capture_with_deepmotion
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter, path: Path, start: float | None, end: float | None, fps: float, kept: str, joints: dict | None
) -> Clip:
    return capture_with_deepmotion(path, start, end, fps, Path(kept), joints, reporter)
