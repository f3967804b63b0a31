"""What a run gives back."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_OUT = "out"


@dataclass(frozen=True)
class StageReport:
    cached: bool  # whether all of the stage's work was already in the store
    seconds: float  # spent computing it in this run


@dataclass(frozen=True)
class Result:
    outputs: dict[str, Path]  # by format ("glb", "bvh", "mp4"), then "people" if there are several, "project" and "run"
    stages: dict[str, StageReport]  # those that the outputs need, in the graph's order
    warnings: list[str]
