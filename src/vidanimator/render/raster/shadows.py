"""Shadow maps, which lie on the floor and hold the heights at which light meets the character."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import (
    Quad,
    absolute,
    bits,
    floats,
    floor,
    integers,
    load4,
    maximum,
    minimum,
    quad,
    saturated,
    store,
    total,
    where,
)
from vidanimator.render.raster.surface import Surface, is_opaque

BODY_TEXEL, BODY_MARGIN = 1 / 220, 0.02  # character sizes
MAX_TEXELS = 768  # along a map's side; beyond it, texels grow
NORMAL_OFFSET = 3.0  # texels by which a point is lifted off its surface, so that it does not shadow itself
NOTHING = 1e9  # metres: the lowest height, and minus the highest, where no face lies


class FloorMap(NamedTuple):
    """A grid on the floor. Light through (x, y, z) lands at (x - y·lean_x, z - y·lean_z)."""

    values: np.ndarray  # rows run along Z
    x: float  # where values[0, 0] lies
    z: float
    texel: float  # metres
    lean_x: float
    lean_z: float

    def corners(self) -> Float[np.ndarray, "4 3"]:
        depth, width = np.multiply(self.values.shape, self.texel)
        return np.array([[self.x + x, 0, self.z + z] for x in (0, width) for z in (0, depth)])


class Caster(NamedTuple):
    """The character in one pose, under the key light."""

    surface: Surface
    points: np.ndarray  # (vertices, 4)
    lean: Float[np.ndarray, "2"]  # as in `FloorMap`
    low: Float[np.ndarray, "2"]  # the least X and Z of the character and its shadow
    high: Float[np.ndarray, "2"]

    @staticmethod
    def of(surface: Surface, points: np.ndarray, towards: Float[np.ndarray, "3"]) -> "Caster":
        lean, (x, y, z, _) = towards[::2] / towards[1], points.T
        spots = np.array([[x, x - y * lean[0]], [z, z - y * lean[1]]])
        return Caster(surface, points, lean, spots.min(axis=(1, 2)), spots.max(axis=(1, 2)))

    def grid(self, texel: float, margin: float) -> FloorMap:
        """An empty map under it and its shadow. It moves in whole texels, so that still shadows stay still."""
        low, high = self.low - margin, self.high + margin
        texel = max(texel, (high - low).max() / MAX_TEXELS)
        low = np.floor(low / texel) * texel
        columns, rows = np.ceil((high - low) / texel).astype(int) + 1
        return FloorMap(np.zeros((rows, columns + 3), np.float32), low[0], low[1], texel, *self.lean)

    def lowest(self, grid: FloorMap, sign: float = 1.0) -> np.ndarray:
        """The least `sign` · height of the faces over each texel."""
        values = np.full_like(grid.values, NOTHING)
        _draw_heights(self.surface, self.points, grid._replace(values=values), sign)
        return values


def body_shadow(caster: Caster, size: float) -> FloorMap:
    """The greatest height at which each ray of the key light meets the character."""
    grid = caster.grid(BODY_TEXEL * size, BODY_MARGIN * size)
    return grid._replace(values=-caster.lowest(grid, -1.0))


@inner
def _landing(grid: FloorMap, point: Quad) -> Quad:
    """The column, the height and the row."""
    scale = quad(1 / grid.texel, 1, 1 / grid.texel, 0)
    return (point - quad(grid.x, 0, grid.z, 0) - quad(grid.lean_x, 0, grid.lean_z, 0) * point[1]) * scale


@kernel
def _draw_heights(surface: Surface, points: np.ndarray, grid: FloorMap, sign: float) -> None:
    values = grid.values
    last = quad(values.shape[1] - 4, 0, values.shape[0] - 1, 0)
    for face in range(len(surface.faces)):
        corners = load4(surface.faces, 4 * face)
        a = _landing(grid, load4(points, 4 * corners[0]))
        b = _landing(grid, load4(points, 4 * corners[1]))
        c = _landing(grid, load4(points, 4 * corners[2]))
        low = integers(minimum(maximum(0 - floor(0 - minimum(minimum(a, b), c)), 0), last))
        high = integers(minimum(maximum(maximum(maximum(a, b), c), 0), last))
        b, c = b - a, c - a
        area = b[0] * c[2] - b[2] * c[0]
        if (bits(low > high) & 0b101 != 0) | (area == 0):
            continue
        b_over, c_over, is_sheer = b / area, c / area, surface.materials[np.uint32(corners[3])]["is_sheer"]
        for row in range(low[2], high[2] + 1):
            for column in range(low[0], high[0] + 1, 4):
                u, v = quad(0, 1, 2, 3) + column - a[0], floats(row) - a[2]
                second, third = u * c_over[2] - v * c_over[0], v * b_over[0] - u * b_over[2]
                first, heights = 1 - second - third, sign * (a[1] + second * b[1] + third * c[1])
                heights = where(minimum(minimum(first, second), third) > -1e-5, heights, NOTHING)
                for lane in range(4 if is_sheer else 0):
                    at = quad(first[lane], second[lane], third[lane], 0)
                    if heights[lane] < NOTHING and not is_opaque(surface, face, at, grid.texel, 0.5):
                        heights = where(quad(0, 1, 2, 3) == lane, NOTHING, heights)
                offset = row * values.shape[1] + column
                store(values, offset, minimum(load4(values, offset), heights))


@inner
def lit_share(grid: FloorMap, point: Quad, normal: Quad) -> Quad:
    """How much of the key light reaches a point of the character: a tent filter over 4 by 4 texels."""
    lift, (rows, columns) = NORMAL_OFFSET * grid.texel, grid.values.shape
    place = _landing(grid, point + lift * normal)
    corner = integers(place) - 1
    if (corner[0] < 0) | (corner[2] < 0) | (corner[0] > columns - 4) | (corner[2] > rows - 4):
        return floats(1)
    within, hidden = place - floats(corner), floats(0)
    across, down = 2 - absolute(quad(0, 1, 2, 3) - within[0]), 2 - absolute(quad(0, 1, 2, 3) - within[2])
    for row in range(4):
        heights = load4(grid.values, (corner[2] + row) * columns + corner[0])
        hidden += saturated((heights - place[1]) * (1 / lift)) * down[row]
    return 1 - total(hidden * across) * (1 / 16)
