"""The edits that a project lists. Plain values, so that they can be checked and hashed without heavy imports."""

from dataclasses import dataclass
from pathlib import Path

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class PosePatch:
    """Turns or moves one joint at one time. Angles are degrees about the joint's own X, then Y, then Z."""

    time: float  # seconds in the source file
    joint: str
    rotate: Triple | None = None  # added to the joint's rotation
    rotation: Triple | None = None  # replaces it
    translate: Triple | None = None  # metres in the parent's frame
    blend: float = 0.25  # seconds on each side over which the edit fades


@dataclass(frozen=True)
class Box:
    """Opposite corners in the unit frame."""

    min: Triple
    max: Triple


@dataclass(frozen=True)
class WeightPatch:
    """Gives `part` the vertices that meet every selector that is set."""

    part: str
    box: Box | None = None
    from_part: str | None = None
    vertices: Path | None = None  # a .npy file of positions in the mesh file's own coordinates
