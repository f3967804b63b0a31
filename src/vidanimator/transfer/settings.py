"""The numbers of the geometric transfer that a project may set. Light to import."""

from dataclasses import dataclass
from typing import Annotated

from vidanimator.ranges import Range


@dataclass(frozen=True)
class TransferSettings:
    # The share of the human's lean that an animal's trunk takes. All of it would tip the animal over.
    trunk_tilt: Annotated[float, Range(0, 1)] = 0.25
    # The same for an animal's legs, neck and head.
    limb_tilt: Annotated[float, Range(0, 1)] = 0.6
    # The same for the base of a character with no legs.
    base_tilt: Annotated[float, Range(0, 1)] = 0.3
    # The share of the human's crouch that a character with no legs shows as a shorter spine.
    squash: Annotated[float, Range(0, 1)] = 0.6
    # How strongly a character with no arms shows the human's, by rearing, lifting a paw or bending.
    gesture: Annotated[float, Range(0, 1.5)] = 1.0
