"""Which of a character's points a weight patch means."""

from pathlib import Path

import numpy as np
from jaxtyping import Bool, Float
from scipy.spatial import KDTree

from vidanimator.edits.patches import WeightPatch
from vidanimator.errors import InputError
from vidanimator.model.character import Character
from vidanimator.model.human.joints import INDEX
from vidanimator.model.rig import Rig

MATCH_GAP = 1e-4  # heights: how far a saved position may lie from its vertex
BOX_SLACK = 1e-6  # heights: a box that ends at 1 takes the top of the head


def select_points(character: Character, rig: Rig, patch: WeightPatch) -> Bool[np.ndarray, " points"]:
    chosen, asked = np.ones(len(character.points), bool), []
    if patch.box is not None:
        low, high = np.subtract(patch.box.min, BOX_SLACK), np.add(patch.box.max, BOX_SLACK)
        chosen &= np.all((character.points >= low) & (character.points <= high), axis=1)
        asked.append(f"lies in the box from {list(patch.box.min)} to {list(patch.box.max)} (y runs from 0 to 1)")
    if patch.from_part is not None:
        chosen &= rig.labels == INDEX[patch.from_part]
        asked.append(f"follows {patch.from_part}")
    if patch.vertices is not None:
        chosen &= saved_points(character, patch.vertices)
        asked.append(f"is listed in {patch.vertices.name}")
    if not chosen.any():
        raise InputError(
            f"The weight patch for {patch.part} selects nothing, as no vertex {' and '.join(asked)}; "
            "change its selection or disable it."
        )
    return chosen


def saved_points(character: Character, path: Path) -> Bool[np.ndarray, " points"]:
    try:
        # A copy, since Windows lets nobody replace a file while it is mapped.
        positions = np.array(np.lib.format.open_memmap(path, "r"), float)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is not a NumPy array of numbers; save the selection with numpy.save.") from error
    if positions.ndim != 2 or positions.shape[1] != 3 or not np.isfinite(positions).all():
        raise InputError(f"{path} must hold finite vertex positions, a row of x, y and z each, not indices or labels.")
    turn, shift = character.file_to_unit[:, :3], character.file_to_unit[:, 3]
    # Positions saved as 32-bit floats are coarse on a mesh that lies far from the origin.
    gap = MATCH_GAP + np.abs(shift).max() * np.finfo(np.float32).eps
    gaps, found = KDTree(character.points).query(positions @ turn.T + shift)
    if missed := int(np.sum(gaps > gap)):
        raise InputError(
            f"{missed} of the {len(positions)} positions in {path} are not vertices of this mesh; "
            "use the mesh that the selection was made for, or select again."
        )
    return np.isin(np.arange(len(character.points)), found)


def in_file_coordinates(character: Character, points: Float[np.ndarray, "*batch 3"]) -> Float[np.ndarray, "*batch 3"]:
    """From the unit frame to the frame in which patches save positions."""
    return (points - character.file_to_unit[:, 3]) @ np.linalg.inv(character.file_to_unit[:, :3]).T
