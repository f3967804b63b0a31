"""Take the motion from a BVH file."""

from pathlib import Path

from vidanimator.capture.resample import resample_motion
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter, path: Path, start: float | None, end: float | None, fps: float, joints: dict | None
) -> Clip:
    return resample_motion(read_bvh(path, joints), start, end, fps)
