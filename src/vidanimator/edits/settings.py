"""The numbers of the colour-weight converter that a project may set. Light to import."""

from dataclasses import dataclass
from typing import Annotated

from vidanimator.ranges import Range


@dataclass(frozen=True)
class ConverterSettings:
    # A donor counts for its distance to the power of minus this: p in the paper's equation 5.
    power: Annotated[float, Range(0, 8)] = 1.0
    # The width of the kernel that measures how crowded a donor's place is, as a multiple of Scott's rule.
    bandwidth: Annotated[float, Range(0.1, 10)] = 1.0
    # The least weight that a selected vertex gives its new part, away from the border. 0 leaves the paper's mean.
    least_weight: Annotated[float, Range(0, 1)] = 0.95
    # The distance along the surface, on each side of a selection's edge, over which weights are blended.
    border: Annotated[float, Range(0.001, 0.2, "heights")] = 0.03
