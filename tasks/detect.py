"""Find the person's landmarks in each frame of the video."""

from pathlib import Path

from vidanimator.capture.detect import detect_landmarks
from vidanimator.reporting import Reporter


def run(reporter: Reporter, path: Path, start: float | None, end: float | None, model_dir: Path | None) -> object:
    return detect_landmarks(path, start, end, model_dir, reporter)
