"""The legs that a character stands on."""

from dataclasses import dataclass

from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.roles import LEG

OFF_THE_FLOOR = 0.12  # heights: a limb that ends higher than this bears no weight, whatever it follows


@dataclass(frozen=True)
class Leg:
    side: int  # of the human foot that it follows: 0 for left, 1 for right
    bones: list[int]  # from the hip down
    joints: list[int]  # those of them that have a role


def standing_legs(anatomy: Anatomy) -> list[Leg]:
    on_floor = set(anatomy.strongest[anatomy.vertices[:, 1] < OFF_THE_FLOOR * anatomy.height])
    return [
        Leg(int(str(anatomy.parts[bones[0]]).startswith("Right")), bones, anatomy.driven(bones))
        for bones in anatomy.limbs(LEG)
        # A stem that follows a leg carries the whole plant, and cannot step by itself.
        if on_floor.intersection(bones) and all(anatomy.parts[bone] in LEG for bone in bones)
    ]
