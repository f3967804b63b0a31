"""The parts of a body as distance fields, each carried by a bone."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from vidanimator.model.compiling import compiled
from vidanimator.model.sampling import Surface
from vidanimator.polish.body import Body
from vidanimator.polish.posed import Posed

CELLS = 36  # along the longest side of a field
MARGIN = 0.01  # heights of air around a solid that its field covers
FINEST = 0.8  # margins: the smallest cell
FEWEST_SAMPLES = 9
FAR = 1e9  # metres: the distance of what lies beyond a field
# The parts of each obstacle of the trunk and the head. It is carried by the first that the skeleton has.
_GROUPS = (("Hips", "Spine"), ("Spine1",), ("Spine2", "LeftShoulder", "RightShoulder", "Neck"), ("Head",))


@dataclass(frozen=True)
class Obstacle:
    bone: int
    corner: Float[np.ndarray, "3"]
    cell: float
    field: Float[np.ndarray, "x y z 4"]  # at rest: the signed distance, which is negative inside, and its slope

    def at_rest(self, points: Float[np.ndarray, "points 3"]) -> Float[np.ndarray, " points"]:
        """The distance of each point from the solid."""
        return self._measure(np.eye(3, 4)[None], points[None])[0][0]

    def measure(self, posed: Posed, points: Float[np.ndarray, "frames points 3"]) -> tuple[np.ndarray, np.ndarray]:
        """The distance of each point from the posed solid, and the way out in the world."""
        return self._measure(posed.transforms[:, self.bone], points)

    def _measure(self, transforms: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _look_up(self.field, self.corner, self.cell, *map(np.ascontiguousarray, (transforms, points)))


def trunk_obstacles(body: Body) -> list[Obstacle]:
    anatomy, margin = body.anatomy, MARGIN * body.anatomy.height
    return [
        _obstacle(
            anatomy.skeleton.index(next(role for role in group if role in anatomy.parts)), body.surface, own, margin
        )
        for group in _GROUPS
        if (own := body.on(*group)).sum() >= FEWEST_SAMPLES
    ]


def limb_obstacles(body: Body, joints: list[int]) -> list[Obstacle]:
    return [
        _obstacle(joint, body.surface, own, MARGIN * body.anatomy.height)
        for joint in joints
        if (own := body.anatomy.leaders[body.bones] == joint).sum() >= FEWEST_SAMPLES
    ]


def _obstacle(bone: int, surface: Surface, own: np.ndarray, margin: float) -> Obstacle:
    """The solid under the samples `own`, as the union of their inner balls, which needs no closed mesh."""
    points, radii = surface.points[own], surface.radii[own]
    # A sample on a sheet has no far side, and its ball would be all air: none may leave the region's box by much.
    low, high = points.min(axis=0), points.max(axis=0)
    radii = np.minimum(radii, np.sort(high - low)[1] / 2)
    centres = points - surface.normals[own] * radii[:, None]
    solid = np.all((centres >= low) & (centres <= high), axis=1)
    centres, radii = np.concatenate([centres[solid], points]), np.concatenate([radii[solid], np.zeros(len(points))])

    cell = max(float((high - low).max() + 2 * margin) / CELLS, FINEST * margin)
    corner = low - margin - cell
    shape = np.ceil((high - low + 2 * margin) / cell).astype(int) + 3
    outside = _beyond_balls((centres - corner).astype(np.float32), radii.astype(np.float32), np.float32(cell), *shape)
    # Inside, the nearest ball's wall may be deep in another ball, so depth is measured again from the open air.
    depth = (ndimage.distance_transform_edt(outside < 0) - 0.5) * cell
    distances = np.where(outside < 0, np.minimum(outside, -depth + cell / 2), outside)
    slopes = np.gradient(ndimage.gaussian_filter(distances, 1.2, mode="nearest"), cell)
    return Obstacle(bone, corner, cell, np.stack([distances, *slopes], axis=-1).astype(np.float32))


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


@compiled(fastmath=True)
def _look_up(
    field: np.ndarray, corner: np.ndarray, cell: float, transforms: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Trilinear interpolation, in a field that each frame's transform carries."""
    distances, ways, at, value = np.full(points.shape[:2], FAR), np.zeros(points.shape), np.empty(3), np.empty(4)
    for frame in range(len(points)):
        turn = transforms[frame]
        for point in range(points.shape[1]):
            for axis in range(3):
                along = -corner[axis]
                for other in range(3):
                    along += turn[other, axis] * (points[frame, point, other] - turn[other, 3])
                at[axis] = along / cell
                if not 0 <= at[axis] < field.shape[axis] - 1:
                    break
            else:
                value[:] = 0
                for near in range(8):
                    i, j, k = int(at[0]) + near // 4, int(at[1]) + near // 2 % 2, int(at[2]) + near % 2
                    share = (1 - abs(at[0] - i)) * (1 - abs(at[1] - j)) * (1 - abs(at[2] - k))
                    for channel in range(4):
                        value[channel] += share * field[i, j, k, channel]
                distances[frame, point] = value[0]
                # Where the slope is small, in the middle of a solid, no way out is much better than another.
                length = np.sqrt(value[1] ** 2 + value[2] ** 2 + value[3] ** 2) + 0.05
                for axis in range(3):
                    for other in range(3):
                        ways[frame, point, axis] += turn[axis, other] * value[other + 1] / length
    return distances, ways
