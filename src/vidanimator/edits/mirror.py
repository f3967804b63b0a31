"""An edit's twin on the other side of the body: guideline G.1 of the VidAnimator paper."""

from dataclasses import replace
from typing import Any

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree

from vidanimator.edits.patches import MotionPatch
from vidanimator.model.character import Character
from vidanimator.model.rig import Rig
from vidanimator.model.roles import NECK_AND_HEAD, TRUNK, twin_role

TWIN_GAP = 0.06  # heights: a point whose reflection lies further than this from the mesh has no twin
_SIGNS = {"rotate": (1, -1, -1), "rotation": (1, -1, -1), "translate": (-1, 1, 1), "position": (-1, 1, 1)}


def mirror_motion_patch(patch: Any) -> MotionPatch:
    flipped = {
        name: tuple(sign * part + 0.0 for sign, part in zip(_SIGNS[name], value, strict=True))
        for name, value in vars(patch).items()
        if name in _SIGNS and value is not None
    }
    return replace(patch, joint=twin_role(patch.joint), **flipped)


def reflect(rig: Rig, points: Float[np.ndarray, "*batch 3"]) -> Float[np.ndarray, "*batch 3"]:
    """Across the plane of the spine. A held prop can put that far from the middle of the mesh."""
    middle = np.median(rig.joints[[part in TRUNK | NECK_AND_HEAD for part in rig.parts], 0])
    return points * [-1, 1, 1] + [2 * middle, 0, 0]


def twin_points(character: Character, rig: Rig, points: Int[np.ndarray, " some"]) -> Int[np.ndarray, " some"]:
    """The point nearest each one's reflection, or -1."""
    tree = KDTree(character.points, balanced_tree=False)
    gaps, found = tree.query(reflect(rig, character.points[points]), distance_upper_bound=TWIN_GAP)
    return np.where(np.isfinite(gaps), found, -1)


def mirror_selection(character: Character, rig: Rig, points: Int[np.ndarray, " some"]) -> Int[np.ndarray, " others"]:
    """The points whose twins are selected. Asked this way round, a side with more vertices is left with no holes."""
    reflected = reflect(rig, character.points[points])
    low, high = reflected.min(axis=0) - TWIN_GAP, reflected.max(axis=0) + TWIN_GAP
    near = np.flatnonzero(np.all((character.points >= low) & (character.points <= high), axis=1))
    return near[np.isin(twin_points(character, rig, near), points)]
