"""The band along a selection's edge, found in a time that depends on the selection and not on the mesh."""

import heapq
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from vidanimator.model.character import Character
from vidanimator.model.compiling import compiled
from vidanimator.model.welding import face_edges

Indices = Int[np.ndarray, " some"]


class Border(NamedTuple):
    points: Indices  # on both sides of the edge
    across: Indices  # a point just across the edge from each
    gaps: Float[np.ndarray, " some"]  # heights along the surface from each to the edge


class BorderFinder:
    def __init__(self, character: Character, width: float) -> None:
        count, (start, end) = len(character.points), face_edges(character.faces).T
        links = sparse.csr_array((np.ones(len(start), bool), (start, end)), (count, count))
        self._links, self._points, self._width = links + links.T, character.points, width
        # Scratch, which every search leaves as it found it.
        self._chosen, self._gaps = np.zeros(count, bool), np.full(count, np.inf)

    def around(self, chosen: Indices) -> Border:
        self._chosen[chosen] = True
        links = self._links.indptr, self._links.indices
        border = Border(*_search(*links, self._points, chosen, self._chosen, self._gaps, float(self._width)))
        self._chosen[chosen], self._gaps[border.points] = False, np.inf
        return border


@compiled()
def _search(
    firsts: np.ndarray,
    neighbours: np.ndarray,
    points: np.ndarray,
    chosen: np.ndarray,
    is_chosen: np.ndarray,
    gaps: np.ndarray,
    width: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Dijkstra's search as far as `width`, from the middle of each mesh edge that leaves the selection."""
    # Each entry is a point's gap, the point, and the one across from it. This one ends the search.
    heap = [(width, np.int64(0), np.int64(0))]
    for inside in chosen:
        for outside in neighbours[firsts[inside] : firsts[inside + 1]]:
            if not is_chosen[outside]:
                gap = _distance(points, inside, outside) / 2
                for point, across in (np.int64(inside), np.int64(outside)), (np.int64(outside), np.int64(inside)):
                    if gap < min(gaps[point], width):
                        gaps[point] = gap
                        heapq.heappush(heap, (gap, point, across))
    found, opposite = [], []
    while heap[0][0] < width:
        gap, point, across = heapq.heappop(heap)
        if gap == gaps[point]:
            found.append(point)
            opposite.append(across)
            for other in neighbours[firsts[point] : firsts[point + 1]]:
                further = gap + _distance(points, point, other)
                if further < min(gaps[other], width):
                    gaps[other] = further
                    heapq.heappush(heap, (further, np.int64(other), across))
    reached = np.array(found)
    return reached, np.array(opposite), gaps[reached]


@compiled()
def _distance(points: np.ndarray, one: int, other: int) -> float:
    x, y, z = points[one, 0] - points[other, 0], points[one, 1] - points[other, 1], points[one, 2] - points[other, 2]
    return np.sqrt(x * x + y * y + z * z)
