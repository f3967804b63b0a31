"""A character's bones, their hold on its vertices, and their movement."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from vidanimator.model.kinematics import Positions, Turns, local_to_world, world_to_local

INFLUENCES = 4  # bones a vertex may follow: what glTF viewers and game engines read


@dataclass(frozen=True)
class Skin:
    """A tree of bones. At rest no bone is turned, so each one's axes are the world's."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for the root, which is first; a parent comes before its children
    parts: tuple[int, ...]  # the human joint that each bone follows
    heads: Float[np.ndarray, "bones 3"]  # world positions at rest, metres
    bones: Int[np.ndarray, "vertices 4"]  # for each of the mesh's vertices
    weights: Float[np.ndarray, "vertices 4"]  # rows sum to 1
    # The bone that each one is fixed to, where that is not always its parent: a humanoid keeps the standard
    # hierarchy even when an edit has hung a part from another.
    hosts: tuple[int, ...] | None = None

    def carried_by(self, bone: int) -> list[int]:
        """The bone and all that hang from it, each after its host."""
        hosts, carried = self.hosts or self.parents, [bone]
        for above in carried:
            carried.extend(below for below, host in enumerate(hosts) if host == above)
        return carried

    def hold(self, bones: list[int]) -> Float[np.ndarray, " vertices"]:
        """How much of each vertex's weight lies with `bones`."""
        return np.sum(self.weights * np.isin(np.arange(len(self.names)), bones)[self.bones], axis=1)

    def matrix(self) -> sparse.csr_array:
        """The weights as a (vertices, bones) matrix."""
        rows = np.arange(0, self.weights.size + 1, INFLUENCES)
        return sparse.csr_array((self.weights.ravel(), self.bones.ravel(), rows), (len(self.bones), len(self.names)))


@dataclass(frozen=True)
class Animation:
    """Metres, Y up, with the floor at y = 0."""

    skin: Skin
    fps: float
    start: float  # seconds in the source file at which the first frame lies
    rotations: Float[np.ndarray, "frames bones 4"]  # xyzw, each relative to its parent
    translations: Float[np.ndarray, "frames bones 3"]  # each bone's head in its parent's frame

    @staticmethod
    def from_world(skin: Skin, fps: float, start: float, turns: Turns, positions: Positions) -> "Animation":
        above = list(skin.parents)
        translations = np.einsum("fbji,fbj->fbi", turns[:, above], positions - positions[:, above])
        translations[:, 0] = positions[:, 0]
        return Animation(skin, fps, start, world_to_local(skin.parents, turns), translations)

    @property
    def frames(self) -> int:
        return len(self.rotations)

    def world(self) -> tuple[Turns, Positions]:
        """Each bone's world rotation and position."""
        return local_to_world(self.skin.parents, self.rotations, self.translations)

    def transforms(self) -> Float[np.ndarray, "frames bones 3 4"]:
        """What each bone does to a point of the rest mesh."""
        return bone_transforms(self.skin.heads, *self.world())


def bone_transforms(
    heads: Float[np.ndarray, "bones 3"], turns: Turns, positions: Positions
) -> Float[np.ndarray, "frames bones 3 4"]:
    """The affine maps that take each bone from rest to its world rotation and position."""
    shifts = positions - np.einsum("fbij,bj->fbi", turns, heads)
    return np.concatenate([turns, shifts[..., None]], axis=-1)


def skin_points(
    points: Float[np.ndarray, "points 3"],
    weights: sparse.csr_array | Float[np.ndarray, "points bones"],
    transforms: Float[np.ndarray, "bones 3 4"],
) -> Float[np.ndarray, "points 3"]:
    """Linear blend skinning for one frame."""
    blended = (weights @ transforms.reshape(-1, 12)).reshape(-1, 3, 4)
    return np.einsum("pij,pj->pi", blended[:, :, :3], points) + blended[:, :, 3]
