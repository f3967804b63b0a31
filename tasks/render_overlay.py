"""Draw the captured skeleton on the source video."""

from pathlib import Path

from vidanimator.capture.overlay import write_overlay
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter


def run(reporter: Reporter, motion: Clip, path: Path, file: Path) -> None:
    write_overlay(motion, path, file, reporter)
