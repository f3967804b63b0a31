"""Write the animated character as an FBX."""

from pathlib import Path

from vidanimator.formats.fbx.writer import write_fbx
from vidanimator.model.performance import Performance
from vidanimator.reporting import Reporter


def run(reporter: Reporter, performance: Performance, file: Path) -> None:
    write_fbx(performance, file, reporter)
