"""Checks on the network's limbs: stray patches are dropped, and limbs beyond the skeleton's four are marked."""

import numpy as np
from jaxtyping import Bool, Float
from scipy.spatial import KDTree

from vidanimator.body.skeleton import SIDES, side_joints
from vidanimator.character.surface import Surface
from vidanimator.character.welding import components
from vidanimator.rigging.labels import FORELEGS

NEIGHBOURS = 10  # samples that each is joined to
STRAY_SHARE = 0.25  # of its limb's largest patch, below which a patch may be a mistake
TRACE = 0.003  # of all samples: a limb with fewer is not there
_LIMBS = [
    *(side_joints(side, "Arm", "ForeArm", "Hand") for side in SIDES),
    *(side_joints(side, "UpLeg", "Leg", "Foot", "ToeBase") for side in SIDES),
    *FORELEGS,
]


def sort_limbs(
    surface: Surface, weights: Float[np.ndarray, "samples labels"], joints: Float[np.ndarray, "parts 3"]
) -> tuple[Float[np.ndarray, "samples labels"], Bool[np.ndarray, " samples"]]:
    """The weights without strays, and which samples lie on a further limb, such as a second leaf on one side."""
    points, weights, further = surface.points, weights.copy(), np.zeros(len(weights), bool)
    neighbours = KDTree(points).query(points, NEIGHBOURS + 1)[1]
    edges = np.column_stack([np.repeat(np.arange(len(points)), NEIGHBOURS), neighbours[:, 1:].ravel()])
    for limb in _LIMBS:
        held = weights[:, limb].sum(axis=1)
        inside = held > 0.5
        patches = np.where(inside, components(len(points), edges[inside[edges].all(axis=1)]), -1)
        numbers, sizes = np.unique(patches[inside], return_counts=True)
        kept = numbers[sizes >= max(STRAY_SHARE * sizes.max(initial=0), TRACE * len(points))]
        # A small patch that touches nothing else is a floating hand or foot, not a stray.
        touching = np.unique(patches[edges[~inside[edges[:, 1]], 0]])
        real = inside & (np.isin(patches, kept) | ~np.isin(patches, touching))
        stray = inside & ~real
        if stray.any() and not inside.all():
            weights[stray] = weights[~inside][KDTree(points[~inside]).query(points[stray])[1]]
        if not real.any():
            weights[:, limb] *= 1e-3
        rooted = [number for number in kept if weights[patches == number][:, limb[0]].mean() > 0.15]
        if len(rooted) > 1 and limb[0] < len(joints):
            main = min(rooted, key=lambda number: _distance(points[patches == number], joints[limb]))
            further |= np.isin(patches, rooted) & (patches != main)
    return weights / weights.sum(axis=1, keepdims=True), further


def _distance(points: np.ndarray, joints: np.ndarray) -> float:
    return float(KDTree(points).query(joints)[0].mean())
