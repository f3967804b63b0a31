"""Write the animated character as a folder of OBJ frames."""

from pathlib import Path

from vidanimator.formats.obj.writer import write_obj_sequence
from vidanimator.model.performance import Performance
from vidanimator.reporting import Reporter


def run(reporter: Reporter, performance: Performance, file: Path) -> None:
    write_obj_sequence(performance, file, reporter)
