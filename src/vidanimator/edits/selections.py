"""Which of a character's points a weight patch means."""

from functools import cached_property
from pathlib import Path

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree

from vidanimator.edits.patches import WeightPatch
from vidanimator.errors import InputError
from vidanimator.model.character import Character

MATCH_GAP = 1e-4  # heights: how far a saved position may lie from its vertex
BOX_SLACK = 1e-6  # heights: a box that ends at 1 takes the top of the head


class Selector:
    """Keeps its indices of the mesh from one selection to the next."""

    def __init__(self, character: Character) -> None:
        self._character = character

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self._character.points, balanced_tree=False)

    @cached_property
    def _by_height(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self._character.points[:, 1])
        return order, self._character.points[order, 1]

    def select(
        self, patch: WeightPatch, labels: Int[np.ndarray, " points"], parts: tuple[str, ...]
    ) -> Int[np.ndarray, " some"]:
        """`labels` are each point's strongest among `parts`."""
        chosen, asked = None, []
        if patch.vertices is not None:
            chosen = self.saved(patch.vertices)
            asked.append(f"is listed in {patch.vertices.name}")
        if patch.box is not None:
            low, high = np.subtract(patch.box.min, BOX_SLACK), np.add(patch.box.max, BOX_SLACK)
            if chosen is None:
                order, heights = self._by_height
                chosen = order[slice(*np.searchsorted(heights, [low[1], high[1]]))]
            points = self._character.points[chosen]
            chosen = np.sort(chosen[np.all((points >= low) & (points <= high), axis=1)])
            asked.append(f"lies in the box from {list(patch.box.min)} to {list(patch.box.max)} (y runs from 0 to 1)")
        if chosen is None:
            chosen = np.arange(len(labels))
        if patch.from_part is not None:
            chosen = chosen[labels[chosen] == parts.index(patch.from_part)]
            asked.append(f"follows {patch.from_part}")
        if not len(chosen):
            raise InputError(
                f"The weight patch for {patch.part} selects nothing, as no vertex {' and '.join(asked)}; "
                "change its selection or disable it."
            )
        return chosen

    def saved(self, path: Path) -> Int[np.ndarray, " some"]:
        """The points at the positions that a selection's file lists."""
        positions, to_unit = _read_positions(path), self._character.file_to_unit
        # Positions saved as 32-bit floats are coarse on a mesh that lies far from the origin.
        gap = MATCH_GAP + np.abs(to_unit[:, 3]).max() * np.finfo(np.float32).eps
        gaps, found = self.tree.query(positions @ to_unit[:, :3].T + to_unit[:, 3], distance_upper_bound=2 * gap)
        if missed := int(np.sum(gaps > gap)):
            raise InputError(
                f"{missed} of the {len(positions)} positions in {path} are not vertices of this mesh; "
                "use the mesh that the selection was made for, or select again."
            )
        return np.unique(found)


def _read_positions(path: Path) -> Float[np.ndarray, "some 3"]:
    try:
        # A copy, since Windows lets nobody replace a file while it is mapped.
        positions = np.array(np.lib.format.open_memmap(path, "r"), float)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is not a NumPy array of numbers; save the selection with numpy.save.") from error
    if positions.ndim != 2 or positions.shape[1] != 3 or not np.isfinite(positions).all():
        raise InputError(f"{path} must hold finite vertex positions, a row of x, y and z each, not indices or labels.")
    return positions


def in_file_coordinates(character: Character, points: Float[np.ndarray, "*batch 3"]) -> Float[np.ndarray, "*batch 3"]:
    """From the unit frame to the frame in which patches save positions."""
    return (points - character.file_to_unit[:, 3]) @ np.linalg.inv(character.file_to_unit[:, :3]).T
