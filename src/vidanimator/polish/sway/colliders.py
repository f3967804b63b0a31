"""What a swinging bone must stay out of: the floor, and an ellipsoid for each part of the body."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int

from vidanimator.model.kinematics import Positions, Turns
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.roles import ARM

ROUNDS = 3  # a tip that is pushed out and put back on its bone's length may be a little inside again
FULLNESS = 1.15  # of a part's bounding box: a part is fuller than the ellipsoid that just fits in it

Path = Float[np.ndarray, "frames 3"]


@dataclass(frozen=True)
class Colliders:
    bones: Int[np.ndarray, " parts"]
    centres: Float[np.ndarray, "parts 3"]  # from each bone's head, at rest
    radii: Float[np.ndarray, "parts 3"]  # along the world's axes, at rest

    @staticmethod
    def of(anatomy: Anatomy) -> "Colliders":
        """Arms are left out: they pass too quickly, and would flick what they touch."""
        held = np.unique(anatomy.strongest)
        bones = [bone for bone in held if bone not in anatomy.skeleton.springs and anatomy.parts[bone] not in ARM]
        regions = [anatomy.vertices[anatomy.strongest == bone] - anatomy.heads[bone] for bone in bones]
        low, high = (np.reshape([end(each, axis=0) for each in regions], (-1, 3)) for end in (np.min, np.max))
        return Colliders(np.array(bones, int), (low + high) / 2, FULLNESS * (high - low) / 2 + 1e-6)

    def clear(self, turns: Turns, positions: Positions, head: Path, tip: Path, stiff: Path, girth: float) -> Path:
        """The tip, turned about `head` until it is clear. It may stay as close as it is with no sway, at `stiff`."""
        turns, radii = turns[:, self.bones], self.radii + girth
        centres = positions[:, self.bones] + np.einsum("fpab,pb->fpa", turns, self.centres)
        length = np.linalg.norm(tip - head, axis=1, keepdims=True)

        def remoteness(points: Path) -> Float[np.ndarray, "frames parts"]:
            return np.linalg.norm(np.einsum("fpab,fpa->fpb", turns, points[:, None] - centres) / radii, axis=2) + 1e-9

        allowed = remoteness(stiff).clip(max=1)
        for _ in range(ROUNDS):
            shortfall = (allowed / remoteness(tip) - 1).clip(0, 1)
            pushes = shortfall[..., None] * (tip[:, None] - centres)
            # Parts overlap, so the deepest has the most say, and their pushes do not add up.
            tip = tip + np.einsum("fp,fpa->fa", shortfall / (shortfall.sum(axis=1, keepdims=True) + 1e-12), pushes)
            tip = head + length * _unit(tip - head)
        rise = np.clip(np.maximum(tip[:, 1:2], stiff[:, 1:2].clip(0, girth)) - head[:, 1:2], -length, length)
        return head + np.sqrt(length**2 - rise**2) * _unit((tip - head) * [1, 0, 1]) + rise * [0, 1, 0]


def _unit(vectors: Path) -> Path:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
