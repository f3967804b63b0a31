"""Write the human's motion as a BVH file."""

from pathlib import Path

from vidanimator.formats.bvh.clips import write_bvh
from vidanimator.model.motion import Motion
from vidanimator.reporting import Reporter


def run(reporter: Reporter, motion: Motion, file: Path) -> None:
    write_bvh(motion, file)
