"""Write the animated character as a GLB."""

from pathlib import Path

from vidanimator.formats.gltf.writer import write_glb
from vidanimator.model.performance import Performance
from vidanimator.reporting import Reporter


def run(reporter: Reporter, performance: Performance, file: Path) -> None:
    write_glb(performance, file)
