"""Checks on the network's limbs: stray patches are dropped, and limbs beyond the skeleton's four are numbered."""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree

from vidanimator.model.human.joints import side_joints
from vidanimator.model.roles import SIDES
from vidanimator.model.welding import Points, components
from vidanimator.rigging.labels import FORELEGS

NEIGHBOURS = 10  # samples that each is joined to
STRAY_SHARE = 0.25  # of its limb's largest patch, below which a patch may be a mistake
TRACE = 0.003  # of all samples: a patch with fewer is no limb
ROOT_SHARE = 0.15  # of a patch's weight that a limb's first part holds, if the patch is a whole limb
_LIMBS = [
    *(side_joints(side, "Arm", "ForeArm", "Hand") for side in SIDES),
    *(side_joints(side, "UpLeg", "Leg", "Foot", "ToeBase") for side in SIDES),
    *FORELEGS,
]

Weights = Float[np.ndarray, "samples labels"]


def drop_strays(samples: Points, weights: Weights) -> Weights:
    """A speck of limb on a hat's brim or a cape takes the weights of its surroundings."""
    cleaned = weights.copy()
    for limb, patches, large, attached in _patches(samples, weights):
        inside = patches >= 0
        # A small patch that touches nothing else is a floating hand or foot.
        stray = inside & ~np.isin(patches, large) & np.isin(patches, attached)
        if stray.any():
            cleaned[stray] = cleaned[~inside][KDTree(samples[~inside]).query(samples[stray])[1]]
        if np.array_equal(stray, inside):
            cleaned[:, limb] *= 1e-3
    return cleaned / cleaned.sum(axis=1, keepdims=True)


def number_limbs(
    samples: Points,
    weights: Weights,
    joints: Points,
    points: Points,
    labels: Int[np.ndarray, " points"],
    added: Int[np.ndarray, " samples"],
) -> Int[np.ndarray, " points"]:
    """0 where `joints` describe a point, and another number for each further limb: a foreleg, or a second leaf.

    `added` numbers the limbs that were found from the shape.
    """
    numbers = np.zeros(len(points), np.int16)
    for limb, patches, large, _ in _patches(samples, weights):
        own, first = np.isin(labels, limb), 1 + numbers.max()
        whole = [patch for patch in large if weights[patches == patch, limb[0]].mean() > ROOT_SHARE]
        order = np.arange(max(len(whole), 1)) + first
        if limb not in FORELEGS:
            gaps = [KDTree(samples[patches == patch]).query(joints[limb])[0].mean() for patch in whole]
            order[np.argmin(gaps or [0])] = 0
        numbers[own] = order[0]
        if len(whole) > 1:
            on_whole = np.isin(patches, whole)
            numbers[own] = order[
                np.searchsorted(whole, patches[on_whole][KDTree(samples[on_whole]).query(points[own])[1]])
            ]
        if added[inside := patches >= 0].any():
            nearest = added[inside][KDTree(samples[inside]).query(points[own])[1]]
            numbers[own] = np.where(nearest > 0, order.max() + first + nearest, numbers[own])
    return numbers


def _patches(samples: Points, weights: Weights) -> Iterator[tuple[list[int], np.ndarray, np.ndarray, np.ndarray]]:
    """For each limb: its labels, each sample's patch of it (-1: none), the large patches and the attached ones."""
    neighbours = KDTree(samples).query(samples, NEIGHBOURS + 1)[1]
    edges = np.column_stack([np.repeat(np.arange(len(samples)), NEIGHBOURS), neighbours[:, 1:].ravel()])
    for limb in _LIMBS:
        inside = weights[:, limb].sum(axis=1) > 0.5
        patches = np.where(inside, components(len(samples), edges[inside[edges].all(axis=1)]), -1)
        numbers, sizes = np.unique(patches[inside], return_counts=True)
        large = numbers[sizes >= max(STRAY_SHARE * sizes.max(initial=0), TRACE * len(samples))]
        yield limb, patches, large, np.unique(patches[edges[~inside[edges[:, 1]], 0]])
