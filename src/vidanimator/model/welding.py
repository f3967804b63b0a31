"""A mesh's connectivity, with seams closed and loose pieces tied to their neighbours."""

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import Delaunay, KDTree

WELD_GAP = 1e-5  # heights: vertices closer than this are one
BLOCK_CORNERS = 8  # a figure of plain boxes alone has points that coincide, since each box keeps its own
BRIDGE_CELL = 0.03  # heights: each piece offers one vertex a cell to the search for its neighbours

Points = Float[np.ndarray, "points 3"]
Faces = Int[np.ndarray, "faces 3"]
Edges = Int[np.ndarray, "edges 2"]


def weld(vertices: Points) -> tuple[Points, Int[np.ndarray, " vertices"]]:
    """The distinct points, and each vertex's."""
    first, cells = grid_cells(vertices, WELD_GAP)
    groups = components(len(first), KDTree(vertices[first]).query_pairs(WELD_GAP, output_type="ndarray"))
    return vertices[first[np.unique(groups, return_index=True)[1]]], groups[cells]


def grid_cells(
    points: Points, size: float, kinds: Int[np.ndarray, " points"] | None = None
) -> tuple[Int[np.ndarray, " cells"], Int[np.ndarray, " points"]]:
    """A point in each occupied cell, and each point's cell. Points of different `kinds` share none."""
    keys = np.floor(points / size).astype(np.int64)
    keys = keys if kinds is None else np.column_stack([keys, kinds])
    order = np.lexsort(keys.T)
    starts = np.concatenate([[True], np.any(np.diff(keys[order], axis=0), axis=1)])
    cells = np.empty(len(points), np.int64)
    cells[order] = np.cumsum(starts) - 1
    return order[starts], cells


def face_areas(vertices: Points, faces: Int[np.ndarray, "faces 3"]) -> Float[np.ndarray, " faces"]:
    corners = [np.take(axis, faces.T) for axis in vertices.T]  # by axis, which is several times as quick as `np.cross`
    (x, y, z), (u, v, w) = ([axis[other] - axis[0] for axis in corners] for other in (1, 2))
    return np.sqrt((y * w - z * v) ** 2 + (z * u - x * w) ** 2 + (x * v - y * u) ** 2) / 2


def face_edges(faces: Int[np.ndarray, "faces 3"]) -> Edges:
    """Three for each face, so most come twice."""
    return faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def face_neighbours(faces: Int[np.ndarray, "faces 3"]) -> Int[np.ndarray, "links 2"]:
    """The pairs of rows of `face_edges` that are one edge. Row `r` belongs to face `r // 3`."""
    start, end = face_edges(faces).astype(np.int64).T
    keys = np.minimum(start, end) * (faces.max(initial=0) + 1) + np.maximum(start, end)
    order = np.argsort(keys, kind="stable")
    return np.column_stack([order[:-1], order[1:]])[np.diff(keys[order]) == 0]


def components(count: int, edges: Edges) -> Int[np.ndarray, " count"]:
    """The number of each node's connected piece."""
    graph = sparse.coo_array((np.ones(len(edges), bool), tuple(edges.T)), (count, count))
    return csgraph.connected_components(graph, directed=False)[1]


def bridge_pieces(points: Points, pieces: Int[np.ndarray, " points"]) -> Edges:
    """The shortest set of links that makes one whole of the pieces."""
    if pieces.max() == 0:
        return np.zeros((0, 2), np.int64)
    offered = grid_cells(points, BRIDGE_CELL, pieces)[0]
    # A Delaunay triangulation holds every shortest link; joggling lets it take flat and gridded points.
    cells = Delaunay(points[offered], qhull_options="QJ").simplices
    links = offered[cells[:, [0, 1, 0, 2, 0, 3, 1, 2, 1, 3, 2, 3]].reshape(-1, 2)]
    links = links[pieces[links[:, 0]] != pieces[links[:, 1]]]
    links = links[np.argsort(np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1), kind="stable")]
    pairs, shortest = np.unique(np.sort(pieces[links], axis=1), axis=0, return_index=True)
    ranks = sparse.csr_array((shortest + 1.0, tuple(pairs.T.astype(np.int32))), (pieces.max() + 1,) * 2)
    return links[csgraph.minimum_spanning_tree(ranks).data.astype(np.int64) - 1]
