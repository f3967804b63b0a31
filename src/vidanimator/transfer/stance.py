"""The legs that a character stands on."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from vidanimator.model.animation import Skin
from vidanimator.model.human.joints import JOINTS, LEGS

OFF_THE_FLOOR = 0.12  # heights: a limb that ends higher than this bears no weight, whatever it follows


@dataclass(frozen=True)
class Leg:
    side: int  # of the human foot that it follows: 0 for left, 1 for right
    bones: list[int]  # from the hip down


def standing_legs(skin: Skin, vertices: Float[np.ndarray, "vertices 3"]) -> list[Leg]:
    hosts, legs = skin.hosts or skin.parents, []
    low = vertices[:, 1] < OFF_THE_FLOOR * vertices[:, 1].max()
    on_floor = set(skin.bones[low, 0])
    for bone, part in enumerate(skin.parts):
        if part in LEGS and skin.parts[hosts[bone]] not in LEGS:
            carried = skin.carried_by(bone)
            # A stem that follows a leg carries the whole plant, and cannot step by itself.
            if on_floor.intersection(carried) and all(skin.parts[below] in LEGS for below in carried):
                legs.append(Leg(int(JOINTS[part].startswith("Right")), carried))
    return legs
