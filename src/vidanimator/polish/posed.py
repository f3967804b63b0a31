"""A clip in world space, as the polish steps change it, with a few points that stand in for the mesh."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from jaxtyping import Float, Int

from vidanimator.model.kinematics import Positions, Turns
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.welding import grid_cells
from vidanimator.seed import SEED

_WAYS = np.random.default_rng(SEED).normal(size=(60, 3))
OUTLINE_WAYS = np.concatenate([_WAYS, -_WAYS, np.eye(3), -np.eye(3)])
OUTLINE_CELL = 0.004  # heights: a dense mesh is thinned to this first
BLENDED = 0.9  # a vertex whose strongest bone weighs less bends with a joint, and may stick out when it does


@dataclass(frozen=True)
class Posed:
    anatomy: Anatomy
    fps: float
    turns: Turns  # each bone's turn away from its rest
    positions: Positions

    @property
    def height(self) -> float:
        return self.anatomy.height

    def points(
        self, chosen: Int[np.ndarray, " points"], axes: slice = slice(3)
    ) -> Float[np.ndarray, "frames points axes"]:
        """Where the chosen vertices are in every frame."""
        weights = self.anatomy.skin.matrix()[chosen].toarray()
        used = np.flatnonzero(weights.any(axis=0))
        offsets = self.anatomy.vertices[chosen, None] - self.anatomy.heads[used]
        rest = np.concatenate([offsets, np.ones((*offsets.shape[:2], 1))], axis=2) * weights[:, used, None]
        maps = np.concatenate([self.turns[:, used], self.positions[:, used, :, None]], axis=3)[:, :, axes]
        return np.tensordot(maps, rest, axes=([1, 3], [1, 2])).swapaxes(1, 2)

    def carried(
        self, points: Float[np.ndarray, "points 3"], bones: Int[np.ndarray, " points"]
    ) -> Float[np.ndarray, "frames points 3"]:
        """Where points at rest go, each fixed to one bone."""
        offsets = points - self.anatomy.heads[bones]
        return self.positions[:, bones] + np.einsum("fpab,pb->fpa", self.turns[:, bones], offsets)

    def heights(self, chosen: Int[np.ndarray, " points"]) -> Float[np.ndarray, "frames points"]:
        return self.points(chosen, slice(1, 2))[..., 0]

    def outline(self, bones: list[int]) -> Int[np.ndarray, " points"]:
        """The vertices that stick out furthest from each bone's region: the only ones that can touch a floor."""
        found, blended = [np.zeros(0, np.int64)], self.anatomy.firmness < BLENDED
        for bone, region in product(bones, (blended, ~blended)):
            if len(own := np.flatnonzero((self.anatomy.strongest == bone) & region)):
                own = own[grid_cells(self.anatomy.vertices[own], OUTLINE_CELL * self.height)[0]]
                found.append(own[np.unique((OUTLINE_WAYS @ self.anatomy.vertices[own].T).argmax(axis=1))])
        return np.concatenate(found)

    def turned(self, bone: int, turn: Float[np.ndarray, "frames 3 3"]) -> "Posed":
        """With the bone, and all that it carries, turned about its head."""
        carried, turns, positions = self.anatomy.skeleton.carried_by(bone), self.turns.copy(), self.positions.copy()
        head = self.positions[:, bone, None]
        turns[:, carried] = turn[:, None] @ turns[:, carried]
        positions[:, carried] = head + (positions[:, carried] - head) @ turn.swapaxes(1, 2)
        return replace(self, turns=turns, positions=positions)

    def moved(self, bone: int, shift: Float[np.ndarray, "frames 3"]) -> "Posed":
        """With the bone, and all that it carries, shifted."""
        positions = self.positions.copy()
        positions[:, self.anatomy.skeleton.carried_by(bone)] += shift[:, None]
        return replace(self, positions=positions)

    def travelled(self, shift: Float[np.ndarray, "frames 3"]) -> "Posed":
        """With the whole body shifted."""
        return self.moved(self.anatomy.skeleton.hips, shift)

    def facing(self, bone: int, turn: Float[np.ndarray, "frames 3 3"]) -> "Posed":
        """With the bone's world rotation set to `turn`; what it carries turns with it."""
        return self.turned(bone, turn @ self.turns[:, bone].swapaxes(1, 2))
