"""Which body part each region of a character follows."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int

UNFITTED = -1


@dataclass(frozen=True)
class Rig:
    """Rows are the character's welded points, and positions are in its unit frame."""

    weights: Float[np.ndarray, "points parts"]  # rows sum to 1
    joints: Float[np.ndarray, "parts 3"]
    # The part that each point had when the joints were placed, or UNFITTED on a limb that they do not describe,
    # such as a foreleg. Edits leave it alone, so it tells where the joints still hold.
    fitted: Int[np.ndarray, " points"]

    @property
    def labels(self) -> Int[np.ndarray, " points"]:
        """Each point's strongest part."""
        return self.weights.argmax(axis=1)
