"""The trunk and head as distance fields, each carried by a bone."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from scipy import ndimage

from vidanimator.model.compiling import compiled
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.sampling import Surface, sample_surfaces
from vidanimator.polish.posed import Posed
from vidanimator.seed import SEED

SAMPLES = 1400
CELLS = 36  # along the longest side of a field
MARGIN = 0.01  # heights of air around a solid that its field covers
# Each obstacle's parts. It is carried by the first that the skeleton has.
_GROUPS = (("Hips", "Spine"), ("Spine1",), ("Spine2", "LeftShoulder", "RightShoulder", "Neck"), ("Head",))


@dataclass(frozen=True)
class Obstacle:
    """Signed distances to a solid at rest: negative inside."""

    bone: int
    corner: Float[np.ndarray, "3"]
    cell: float
    distances: Float[np.ndarray, "x y z"]
    slopes: Float[np.ndarray, "3 x y z"]

    def to_rest(
        self, posed: Posed, points: Float[np.ndarray, "frames points 3"]
    ) -> Float[np.ndarray, "frames points 3"]:
        """Where world points lie about the solid at rest."""
        return (points - posed.positions[:, self.bone, None]) @ posed.turns[:, self.bone] + posed.anatomy.heads[
            self.bone
        ]

    def measure(self, points: Float[np.ndarray, "*batch 3"]) -> Float[np.ndarray, "*batch"]:
        """Infinite beyond the field."""
        return ndimage.map_coordinates(self.distances, self._cells(points), order=1, cval=np.inf)

    def way_out(self, points: Float[np.ndarray, "points 3"]) -> Float[np.ndarray, "points 3"]:
        slopes = np.stack([ndimage.map_coordinates(each, self._cells(points), order=1) for each in self.slopes], -1)
        return slopes / (np.linalg.norm(slopes, axis=-1, keepdims=True) + 0.05)

    def _cells(self, points: np.ndarray) -> np.ndarray:
        return np.moveaxis((points - self.corner) / self.cell, -1, 0)


@dataclass(frozen=True)
class Body:
    """Even samples of a character at rest, and its obstacles."""

    points: Float[np.ndarray, "samples 3"]
    bones: Int[np.ndarray, " samples"]  # the strongest at each
    obstacles: list[Obstacle]


def sample_body(anatomy: Anatomy, solid: bool) -> Body:
    """Without `solid`, there are no obstacles."""
    surface = sample_surfaces(anatomy.vertices, anatomy.faces, SAMPLES, np.random.default_rng(SEED))[0]
    bones = anatomy.strongest[surface.corners[np.arange(SAMPLES), surface.barycentric.argmax(axis=1)]]
    obstacles = []
    for group in _GROUPS if solid else ():
        if np.sum(own := np.array([part in group for part in anatomy.parts])[bones]) > 8:
            carrier = anatomy.skeleton.index(next(role for role in group if role in anatomy.parts))
            obstacles.append(_obstacle(carrier, surface, own, MARGIN * anatomy.height))
    return Body(surface.points, bones, obstacles)


def _obstacle(bone: int, surface: Surface, own: np.ndarray, margin: float) -> Obstacle:
    """The solid under the samples `own`, as the union of their inner balls, which needs no closed mesh."""
    points, radii = surface.points[own], surface.radii[own]
    # A sample on a sheet has no far side, and its ball would be all air: none may leave the region's box by much.
    low, high = points.min(axis=0), points.max(axis=0)
    radii = np.minimum(radii, np.sort(high - low)[1] / 2)
    centres = points - surface.normals[own] * radii[:, None]
    solid = np.all((centres >= low) & (centres <= high), axis=1)
    centres, radii = np.concatenate([centres[solid], points]), np.concatenate([radii[solid], np.zeros(len(points))])

    cell = float((high - low).max() + 2 * margin) / CELLS
    corner = low - margin - cell
    shape = np.ceil((high - low + 2 * margin) / cell).astype(int) + 3
    outside = _beyond_balls((centres - corner).astype(np.float32), radii.astype(np.float32), np.float32(cell), *shape)
    # Inside, the nearest ball's wall may be deep in another ball, so depth is measured again from the open air.
    depth = (ndimage.distance_transform_edt(outside < 0) - 0.5) * cell
    distances = np.where(outside < 0, np.minimum(outside, -depth + cell / 2), outside)
    slopes = np.stack(np.gradient(ndimage.gaussian_filter(distances, 1.2, mode="nearest"), cell))
    return Obstacle(bone, corner, cell, distances, slopes)


@compiled(fastmath=True)
def _beyond_balls(centres: np.ndarray, radii: np.ndarray, cell: np.float32, nx: int, ny: int, nz: int) -> np.ndarray:
    """The least signed distance to a ball's wall, at each point of a grid that starts at the origin."""
    distances = np.full((nx, ny * nz), np.float32(1e30))
    ys, zs = np.empty(ny * nz, np.float32), np.empty(ny * nz, np.float32)
    for k in range(ny * nz):
        ys[k], zs[k] = k // nz * cell, k % nz * cell
    for i in range(nx):
        for ball in range(len(radii)):
            x, y, z, radius = centres[ball, 0] - np.float32(i) * cell, centres[ball, 1], centres[ball, 2], radii[ball]
            for k in range(ny * nz):
                dy, dz = ys[k] - y, zs[k] - z
                distances[i, k] = min(distances[i, k], np.sqrt(x * x + dy * dy + dz * dz) - radius)
    return distances.reshape(nx, ny, nz)
