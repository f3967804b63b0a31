"""Draw the captured skeleton on the source video."""

from pathlib import Path

from vidanimator.capture.overlay import write_overlay
from vidanimator.model.motion import Motion
from vidanimator.reporting import Reporter


def run(reporter: Reporter, motion: Motion, path: Path, file: Path) -> None:
    write_overlay(motion, path, file, reporter)
