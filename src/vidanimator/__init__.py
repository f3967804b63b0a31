"""Animate an unrigged 3D mesh with the motion of a person in a video."""

from vidanimator.api import animate, run
from vidanimator.errors import InputError
from vidanimator.project.result import Result, StageReport
from vidanimator.version import __version__

__all__ = ["InputError", "Result", "StageReport", "__version__", "animate", "run"]
