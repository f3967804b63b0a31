"""Animate an unrigged 3D mesh with the motion of a person in a video."""

from vidanimator.api import animate, run
from vidanimator.errors import InputError
from vidanimator.flows.result import Result, StageReport

__version__ = "0.1.0"
__all__ = ["InputError", "Result", "StageReport", "animate", "run"]
