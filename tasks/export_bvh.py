"""Write the human's motion as a BVH file."""

from pathlib import Path

from vidanimator.formats.bvh.writer import write_bvh
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter


def run(reporter: Reporter, motion: Clip, file: Path) -> None:
    write_bvh(motion, file)
