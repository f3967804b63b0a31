"""A triangle mesh with its materials."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float, Int


@dataclass(frozen=True)
class Mesh:
    vertices: Float[np.ndarray, "vertices 3"]
    faces: Int[np.ndarray, "faces 3"]  # counter-clockwise from outside

    def moved(self, turn: Float[np.ndarray, "3 3"], scale: float, shift: Float[np.ndarray, "3"]) -> "Mesh":
        """The mesh turned, then scaled, then shifted."""
        return replace(self, vertices=scale * self.vertices @ turn.T + shift)
