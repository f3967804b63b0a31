"""Normals for surfaces that came without: smooth where the surface is, and sharp along creases."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from vidanimator.model.mesh import Mesh

CREASE_ANGLE = 50.0  # degrees between neighbouring faces beyond which their edge stays sharp


def with_normals(mesh: Mesh) -> tuple[Mesh, Int[np.ndarray, " vertices"]]:
    """The mesh with unit normals, and for each of its vertices the original that it copies.

    The mesh's own normals are kept, unless they have no length or are not numbers.
    """
    given = np.zeros_like(mesh.vertices) if mesh.normals is None else unit(mesh.normals)
    known = np.asarray(given.any(axis=1))
    if known.all():
        return replace(mesh, normals=given.astype(np.float32)), np.arange(len(given))
    fans, fan_normals = _smooth_fans(mesh.vertices, mesh.faces)
    corners = mesh.faces.ravel().astype(np.int64)
    keys, faces = np.unique(corners * len(fan_normals) + np.where(known[corners], 0, fans), return_inverse=True)
    sources, fans = np.divmod(keys, len(fan_normals))
    normals = np.where(known[sources, None], given[sources], fan_normals[fans]).astype(np.float32)
    return replace(mesh.reindexed(sources, faces.reshape(-1, 3)), normals=normals), sources


def unit(vectors: Float[np.ndarray, "count 3"]) -> Float[np.ndarray, "count 3"]:
    """The vectors at length 1; zero where they have no direction."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=np.isfinite(lengths) & (lengths > 0))


def distinct_rows(rows: np.ndarray) -> tuple[Int[np.ndarray, " distinct"], Int[np.ndarray, " rows"]]:
    """Where each distinct row first stands, and which of those each row equals. Far quicker than `np.unique`."""
    order = np.lexsort(rows.T[::-1])
    ranked = rows[order]
    starts = np.r_[True, (ranked[1:] != ranked[:-1]).any(axis=1)]
    labels = np.empty(len(rows), np.int64)
    labels[order] = np.cumsum(starts) - 1
    return order[starts], labels


def _smooth_fans(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Group the corners that meet at a point with no crease between them. Gives each corner's fan, and fan normals."""
    areas = np.cross(vertices[faces[:, 1]] - vertices[faces[:, 0]], vertices[faces[:, 2]] - vertices[faces[:, 0]])
    directions = unit(areas).astype(np.float32)
    # Edge k runs from corner k to the next corner of its face. Sorting brings the sides of an edge together.
    starts = distinct_rows(vertices)[1][faces].ravel()
    following = np.roll(np.arange(faces.size, dtype=np.int32).reshape(-1, 3), -1, axis=1).ravel()
    keys = np.minimum(starts, starts[following]) * len(vertices) + np.maximum(starts, starts[following])
    order = np.argsort(keys, kind="stable").astype(np.int32)
    paired = (keys[order[:-1]] == keys[order[1:]]) & (starts[order[:-1]] != starts[order[1:]])
    one, other = order[:-1][paired], order[1:][paired]
    smooth = np.einsum("ij,ij->i", directions[one // 3], directions[other // 3]) > np.cos(np.radians(CREASE_ANGLE))
    one, other = one[smooth], other[smooth]
    links = np.r_[one, following[one]], np.r_[following[other], other]
    graph = sparse.coo_array((np.ones(len(links[0]), bool), links), shape=(faces.size, faces.size))
    fans = connected_components(graph, directed=False)[1]
    normals = unit(np.stack([np.bincount(fans, np.repeat(area, 3)) for area in areas.T], axis=1))
    normals[~normals.any(axis=1)] = 0, 1, 0  # a face with no area is never seen, but its normal must be valid
    return fans, normals
