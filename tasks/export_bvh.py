"""Write the human's motion as a BVH file."""

from pathlib import Path

from vidanimator.body.motion import Motion
from vidanimator.formats.bvh import write_bvh
from vidanimator.reporting import Reporter


def run(reporter: Reporter, motion: Motion, file: Path) -> None:
    write_bvh(motion, file)
