"""Find everyone's landmarks, and the camera's turn, in each frame of the video."""

from pathlib import Path

from vidanimator.capture.detect.detector import detect_people, load_models
from vidanimator.capture.people import People
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter, path: Path, start: float | None, end: float | None, model_dir: Path | None, fast: bool
) -> People:
    return detect_people(path, start, end, load_models(model_dir, fast), reporter)
