"""The bounds of a number that a project may set. Private."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """Annotates a field of a stage's settings, as `Annotated[float, Range(0, 1, "seconds")]`."""

    low: float
    high: float
    unit: str = ""
