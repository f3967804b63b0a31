"""Divides a surface in two along its creases, by a minimum cut between its faces."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from vidanimator.model.kinematics import unit
from vidanimator.model.sampling import Surface
from vidanimator.model.welding import Points, face_areas, face_edges, face_neighbours

NEAR_SAMPLES = 14  # that show how the surface curves round an edge
CREASE_GAIN = 5.0  # a cut along an edge costs its length times e to the power of minus this times its crease
DOUBT = 0.004  # a face whose weight for a region is nearer than this to 0 or 1 is settled
TRUST = 45.0  # what a unit of log-odds is worth over a unit of area, against a cut's length, in heights
UNSEEN_TRUST = 0.08  # of that, for the smoothed weights, which also speak for hidden faces
TINY = 1e-30  # even a sliver has a direction
CAPACITY = 1e8  # of all the links together, as the solver takes whole numbers


@dataclass(frozen=True)
class SampledMesh:
    """A welded mesh, and samples of what can be seen of it."""

    points: Points
    faces: Int[np.ndarray, "faces 3"]
    samples: Surface

    @cached_property
    def areas(self) -> Float[np.ndarray, " faces"]:
        return face_areas(self.points, self.faces)

    @cached_property
    def sides(self) -> Int[np.ndarray, "links 2"]:
        """The two sides of each edge that joins two faces, as rows of `face_edges`."""
        return face_neighbours(self.faces)

    @cached_property
    def ends(self) -> Int[np.ndarray, "links 2"]:
        return face_edges(self.faces)[self.sides[:, 0]]

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.samples.points)

    def lengths(self, links: np.ndarray) -> Float[np.ndarray, " links"]:
        return np.linalg.norm(np.diff(self.points[self.ends[links]], axis=1)[:, 0], axis=1)

    def middles(self, links: np.ndarray) -> Points:
        return self.points[self.ends[links]].mean(axis=1)

    def border(self, chosen: Bool[np.ndarray, " faces"]) -> Int[np.ndarray, " links"]:
        return np.flatnonzero(chosen[self.sides[:, 0] // 3] != chosen[self.sides[:, 1] // 3])

    def creases(self, links: np.ndarray) -> Float[np.ndarray, " links"]:
        """From -1 on a spike to 1 in a slit: how far the surface nearby rises over the edge's tangent plane.

        Measured on samples, it is the same for a sharp fold and for a scan's rounded one.
        """
        corners = self.points[self.faces[self.sides[links] // 3]]
        normals = _normals(corners)
        middles = self.middles(links)
        distances, near = self.tree.query(middles, NEAR_SAMPLES)
        normals = unit(normals.sum(axis=1), TINY) * self._winding
        heights = np.einsum("lkx,lx->lk", self.samples.points[near], normals) - np.vecdot(middles, normals)[:, None]
        return np.mean(heights / np.maximum(distances, TINY), axis=1)

    @cached_property
    def _winding(self) -> float:
        """-1 for a mesh that is inside out."""
        normals = _normals(self.points[self.samples.corners])
        return 1.0 if np.sum(normals * self.samples.normals) >= 0 else -1.0

    def region(
        self, chances: Float[np.ndarray, " samples"], smoothed: Float[np.ndarray, " points"]
    ) -> Bool[np.ndarray, " faces"]:
        """The faces of a body part, from its weights at the samples and at the points."""
        of_faces = smoothed[self.faces].mean(axis=1)
        seen = np.bincount(self.samples.faces, log_odds(chances), len(self.faces)) * self.areas.sum() / len(chances)
        gains = TRUST * (seen + UNSEEN_TRUST * self.areas * log_odds(of_faces))
        free = np.abs(of_faces - 0.5) < 0.5 - DOUBT
        return self.divide(np.where(free, gains, of_faces - 0.5), free)

    def divide(
        self, gains: Float[np.ndarray, " faces"], free: Bool[np.ndarray, " faces"]
    ) -> Bool[np.ndarray, " faces"]:
        """The faces to take, for the most gain less the cost of their border. Those not `free` go by their sign."""
        taken, count = gains > 0, int(free.sum())
        if not count:
            return taken
        nodes = np.where(free, np.cumsum(free) - 1, np.where(taken, count, count + 1))
        links = np.flatnonzero(free[self.sides // 3].any(axis=1))
        costs = self.lengths(links) * np.exp(-CREASE_GAIN * self.creases(links).clip(min=-0.15))
        one, other = nodes[self.sides[links] // 3].T
        own, source = np.arange(count), np.full(count, count)
        starts, ends = np.r_[one, other, source, own], np.r_[other, one, own, source + 1]
        amounts = np.r_[costs, costs, gains[free].clip(min=0), (-gains[free]).clip(min=0)]
        amounts = np.ceil(amounts * CAPACITY / (amounts.sum() + 1e-30)).astype(np.int32)
        graph = sparse.csr_array((amounts, (starts.astype(np.int32), ends.astype(np.int32))), (count + 2,) * 2)
        spare = graph - csgraph.maximum_flow(graph, count, count + 1).flow
        reached = csgraph.breadth_first_order(spare > 0, count, return_predecessors=False)
        taken[free] = np.isin(own, reached)
        return taken


def log_odds(chances: np.ndarray, most: float = 4.0) -> np.ndarray:
    return np.log((chances.clip(0, 1) + 1e-6) / (1 - chances.clip(0, 1) + 1e-6)).clip(-most, most)


def _normals(corners: Float[np.ndarray, "*faces 3 3"]) -> Float[np.ndarray, "*faces 3"]:
    return unit(np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :]), TINY)
