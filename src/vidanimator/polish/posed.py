"""A stretch of a clip in world space, and the few points that stand in for the mesh."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from jaxtyping import Float

from vidanimator.model.kinematics import Positions, Turns
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.skin import bone_transforms
from vidanimator.model.welding import grid_cells
from vidanimator.seed import SEED

_WAYS = np.random.default_rng(SEED).normal(size=(60, 3))
OUTLINE_WAYS = np.concatenate([_WAYS, -_WAYS, np.eye(3), -np.eye(3)])
OUTLINE_CELL = 0.004  # heights: a dense mesh is thinned to this first
BLENDED = 0.9  # a vertex whose strongest bone weighs less bends with a joint, and may stick out when it does


@dataclass(frozen=True)
class Markers:
    """Skinned points."""

    points: Float[np.ndarray, "markers 3"]  # at rest
    weights: Float[np.ndarray, "markers bones"]

    @staticmethod
    def at_vertices(anatomy: Anatomy, chosen: np.ndarray) -> "Markers":
        return Markers(anatomy.vertices[chosen], anatomy.skin.matrix()[chosen].toarray())

    @staticmethod
    def outline(anatomy: Anatomy, bones: list[int]) -> "Markers":
        """The vertices that stick out furthest from each bone's region: the only ones that can touch a floor."""
        found, blended = [np.zeros(0, np.int64)], anatomy.firmness < BLENDED
        for bone, region in product(bones, (blended, ~blended)):
            if len(own := np.flatnonzero((anatomy.strongest == bone) & region)):
                own = own[grid_cells(anatomy.vertices[own], OUTLINE_CELL * anatomy.height)[0]]
                found.append(own[np.unique((OUTLINE_WAYS @ anatomy.vertices[own].T).argmax(axis=1))])
        return Markers.at_vertices(anatomy, np.concatenate(found))

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Markers":
        return Markers(self.points[chosen], self.weights[chosen])

    def __add__(self, other: "Markers") -> "Markers":
        return Markers(np.concatenate([self.points, other.points]), np.concatenate([self.weights, other.weights]))


@dataclass(frozen=True)
class Posed:
    anatomy: Anatomy
    fps: float
    turns: Turns  # each bone's turn away from its rest
    positions: Positions
    first: int = 0  # the clip's frame at which the stretch starts

    @property
    def height(self) -> float:
        return self.anatomy.height

    @property
    def span(self) -> slice:
        """Its frames in the whole clip."""
        return slice(self.first, self.first + len(self.turns))

    @cached_property
    def transforms(self) -> Float[np.ndarray, "frames bones 3 4"]:
        return bone_transforms(self.anatomy.heads, self.turns, self.positions)

    def during(self, frames: slice) -> "Posed":
        return replace(self, turns=self.turns[frames], positions=self.positions[frames], first=frames.start or 0)

    def at(self, frames: np.ndarray) -> "Posed":
        """Those of its frames alone."""
        return replace(self, turns=self.turns[frames], positions=self.positions[frames])

    def points(self, markers: Markers, axes: slice = slice(3)) -> Float[np.ndarray, "frames markers axes"]:
        """Where the markers are in every frame."""
        used = np.flatnonzero(markers.weights.any(axis=0))
        rest = np.column_stack([markers.points, np.ones(len(markers))])[:, None] * markers.weights[:, used, None]
        return np.tensordot(self.transforms[:, used, axes], rest, axes=([1, 3], [1, 2])).swapaxes(1, 2)

    def heights(self, markers: Markers) -> Float[np.ndarray, "frames markers"]:
        return self.points(markers, slice(1, 2))[..., 0]

    def blended(self, frames: np.ndarray, markers: Markers) -> Float[np.ndarray, "markers 3 4"]:
        """What takes each marker from its rest to its place in a frame of its own."""
        return np.einsum("nb,nbij->nij", markers.weights, self.transforms[frames])

    def points_in(self, frames: np.ndarray, markers: Markers) -> Float[np.ndarray, "markers 3"]:
        """Where each marker is in a frame of its own."""
        maps = self.blended(frames, markers)
        return np.matvec(maps[..., :3], markers.points) + maps[..., 3]
