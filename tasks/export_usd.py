"""Write the animated character as a USDZ."""

from pathlib import Path

from vidanimator.formats.usd.writer import write_usdz
from vidanimator.model.performance import Performance
from vidanimator.reporting import Reporter


def run(reporter: Reporter, performance: Performance, file: Path) -> None:
    write_usdz(performance, file)
