"""Weight and joint patches."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Bool, Float
from scipy import sparse
from scipy.sparse import csgraph

from vidanimator.edits.converter import convert
from vidanimator.edits.patches import JointPatch, RigPatch, WeightPatch
from vidanimator.edits.selections import select_points
from vidanimator.errors import InputError
from vidanimator.model.character import Character
from vidanimator.model.human.joints import INDEX
from vidanimator.model.rig import Rig
from vidanimator.model.welding import face_edges

BORDER = 0.03  # heights along the surface, on each side of a selection's edge, over which weights are blended
FARTHEST_JOINT = 0.5  # heights from the nearest vertex, beyond which a position was meant for another mesh
LEAD = 0.02  # of a row's weight: how far a point's own part stays ahead of any other

Weights = Float[np.ndarray, "points parts"]


def apply_weight_patches(character: Character, rig: Rig, patches: Sequence[RigPatch]) -> Rig:
    for patch in patches:
        if isinstance(patch, WeightPatch):
            rig = relabel(character, rig, select_points(character, rig, patch), INDEX[patch.part])
        elif isinstance(patch, JointPatch):
            rig = _place_joint(character, rig, patch)
    return rig


def _place_joint(character: Character, rig: Rig, patch: JointPatch) -> Rig:
    joint, joints = INDEX[patch.joint], rig.joints.copy()
    joints[joint] = character.file_to_unit @ (*patch.position, 1)
    if np.linalg.norm(character.points - joints[joint], axis=1).min() > FARTHEST_JOINT:
        raise InputError(
            f"The joint patch for {patch.joint} puts it far outside the mesh; "
            "give a position in the mesh file's own coordinates, or disable the patch."
        )
    return replace(rig, joints=joints, pinned=tuple(sorted({*rig.pinned, joint})))


def relabel(character: Character, rig: Rig, chosen: Bool[np.ndarray, " points"], part: int) -> Rig:
    """Make `part` the strongest on the chosen points. No other point changes its strongest part."""
    labels, weights = rig.labels, rig.weights.copy()
    donors = (labels == part) & ~chosen  # equation 2
    if donors.any():
        weights[chosen] = convert(character.points[chosen], character.points[donors], rig.weights[donors])
    else:
        weights[chosen] = np.eye(weights.shape[1])[part]
    labels[chosen] = part

    near, across, gaps = _border(character, chosen)
    share = (0.5 * (1 - gaps / BORDER) ** 2)[:, None]
    weights[near] += share * (weights[across] - weights[near])
    changed = np.union1d(np.flatnonzero(chosen), near)
    weights[changed] = _keep_ahead(weights[changed], labels[changed])
    return replace(rig, weights=weights)


def _border(character: Character, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points near the selection's edge, a point just across it from each, and their distance to it."""
    edges = face_edges(character.faces)
    edges = np.concatenate([edges, edges[:, ::-1]])
    graph = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), (len(chosen),) * 2).tocoo()
    start, end = graph.coords
    graph.data = np.linalg.norm(character.points[start] - character.points[end], axis=1)
    crossing = np.flatnonzero(chosen[start] != chosen[end])
    if not len(crossing):
        return crossing, crossing, np.zeros(0)
    crossing = crossing[np.argsort(graph.data[crossing])]
    rim, shortest = np.unique(start[crossing], return_index=True)
    twin, half = np.zeros(len(chosen), int), np.zeros(len(chosen))
    twin[rim], half[rim] = end[crossing[shortest]], graph.data[crossing[shortest]] / 2
    gaps, _, sources = csgraph.dijkstra(graph, indices=rim, min_only=True, limit=BORDER, return_predecessors=True)
    near = np.flatnonzero(gaps < BORDER)
    return near, twin[sources[near]], np.minimum(gaps[near] + half[sources[near]], BORDER)


def _keep_ahead(weights: Weights, labels: np.ndarray) -> Weights:
    own = np.eye(weights.shape[1], dtype=bool)[labels]
    weights[own] = np.maximum(weights[own], np.where(own, 0, weights).max(axis=1) + LEAD)
    return weights / weights.sum(axis=1, keepdims=True)
