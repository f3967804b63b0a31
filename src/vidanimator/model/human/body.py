"""The neutral human mesh that stands for the captured person.

It is a body from Anny (NAVER, Apache-2.0), whose shapes and weights are MakeHuman's (CC0). `training/human/bake.py`
bakes it.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from jaxtyping import Float, Int

HUMAN_FILE = Path(__file__).with_name("human.npz")


@dataclass(frozen=True)
class Human:
    """A body in a T-pose with its palms down: metres, Y up, facing +Z, soles on y = 0."""

    vertices: Float[np.ndarray, "vertices 3"]
    faces: Int[np.ndarray, "faces 3"]
    weights: Float[np.ndarray, "vertices joints"]  # rows sum to 1
    joints: Float[np.ndarray, "joints 3"]


@cache
def load_human() -> Human:
    with np.load(HUMAN_FILE) as baked:
        weights = baked["weights"].astype(float)
        return Human(
            baked["vertices"].astype(float),
            baked["faces"].astype(np.int64),
            weights / weights.sum(axis=1, keepdims=True),
            baked["joints"].astype(float),
        )
