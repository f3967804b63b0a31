"""Take the motion from a folder of OBJ frames."""

from pathlib import Path

from vidanimator.capture.mesh_sequence import capture_sequence
from vidanimator.capture.resample import resample_motion
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter
from vidanimator.rigging.automatic import rig_mesh


def run(reporter: Reporter, rest: Path, frames: list[Path], start: float | None, end: float | None, fps: float) -> Clip:
    return resample_motion(capture_sequence(rest, frames, fps, rig_mesh, reporter), start, end, fps)
