"""Ambient occlusion. A point is shaded by how much of the character's surface lies a little way out from it.

The surface's density is gathered in a fine grid and in a coarse one for each frame, so the shade follows the pose,
whatever the camera and however few faces there are.
"""

from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float
from scipy import sparse

from vidanimator.model.mesh import Mesh
from vidanimator.model.welding import face_areas
from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import Quad, bits, floats, integers, load4, maximum, mix, quad
from vidanimator.render.raster.vectors import Triple, vector
from vidanimator.seed import SEED

SAMPLES = 8000
CELLS = (1 / 56, 1 / 20)  # character sizes
DARKNESS = (1.25, 0.9)  # for each unit of density
MOST_CELLS = 150_000  # beyond which they grow
REACH = 2.4  # cells out from the surface
OWN = 0.04  # the density there of a flat surface itself
MARGIN = 3  # cells
SPARE = 2  # more along Z, where four cells are read for the sake of two
_BLUR = np.array([1, 4, 6, 4, 1], np.float32) / 16


class Density(NamedTuple):
    values: np.ndarray  # area in each cell, over that of a cell's side, blurred
    corner: Triple
    cell: float  # metres


class Occluder:
    def __init__(self, mesh: Mesh, faces: np.ndarray, size: float) -> None:
        """`faces` are the numbers of those that stop light."""
        corners = mesh.faces[faces] if len(faces) else mesh.faces
        areas = np.cumsum(face_areas(mesh.vertices, corners))
        chosen = corners[np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])]
        shares, rows = np.random.default_rng(SEED).dirichlet(np.ones(3), SAMPLES), np.arange(0, 3 * SAMPLES + 1, 3)
        self._samples = sparse.csr_array((shares.ravel(), chosen.ravel(), rows), (SAMPLES, len(mesh.vertices)))
        self._area, self._size = float(areas[-1]) / SAMPLES * bool(len(faces)), size

    def densities(self, points: Float[np.ndarray, "vertices 3"]) -> tuple[Density, Density]:
        samples = self._samples @ points
        low, high = (np.array([end(axis) for axis in samples.T]) for end in (np.min, np.max))
        fine, coarse = (self._density(samples, low, high, cell * self._size) for cell in CELLS)
        return fine, coarse

    def _density(self, samples: np.ndarray, low: np.ndarray, high: np.ndarray, cell: float) -> Density:
        """The grid moves in whole cells, so that the shade of what is still stays still."""
        cell = max(cell, float(np.prod(high - low + cell) / MOST_CELLS) ** (1 / 3))
        corner = (np.floor(low / cell) - MARGIN) * cell
        values = np.zeros(np.ceil((high - corner) / cell).astype(int) + MARGIN + 1 + (0, 0, SPARE), np.float32)
        _gather((samples - corner) / cell, self._area / cell**2, values)
        # The margin is wider than the blur, so rows that are laid end to end do not run into each other.
        planes = cv2.sepFilter2D(values.reshape(-1, values.shape[2]), -1, _BLUR, _BLUR, borderType=cv2.BORDER_CONSTANT)
        blurred = cv2.filter2D(planes.reshape(len(values), -1), -1, _BLUR[:, None], borderType=cv2.BORDER_CONSTANT)
        return Density(blurred.reshape(values.shape), (corner[0], corner[1], corner[2]), cell)


@kernel
def _gather(places: np.ndarray, area: float, values: np.ndarray) -> None:
    for sample in range(len(places)):
        x, y, z = places[sample, 0], places[sample, 1], places[sample, 2]
        for near in range(8):
            i, j, k = int(x) + near // 4, int(y) + near // 2 % 2, int(z) + near % 2
            values[i, j, k] += area * (1 - abs(x - i)) * (1 - abs(y - j)) * (1 - abs(z - k))


@inner
def openness(fine: Density, coarse: Density, point: Quad, normal: Quad) -> Quad:
    """The share of the ambient light that reaches a point."""
    return 1 / (
        (1 + DARKNESS[0] * _crowding(fine, point, normal)) * (1 + DARKNESS[1] * _crowding(coarse, point, normal))
    )


@inner
def _crowding(grid: Density, point: Quad, normal: Quad) -> Quad:
    values, (planes, rows, columns) = grid.values, grid.values.shape
    place = (point - vector(grid.corner)) * (1 / grid.cell) + REACH * normal
    if bits((place >= 0) & (place < quad(planes - 1, rows - 1, columns - 1 - SPARE, 1))) != 0b1111:
        return floats(0)
    cell = integers(place)
    within, near = place - floats(cell), (cell[0] * rows + cell[1]) * columns + cell[2]
    down, far = floats(within[1]), near + rows * columns
    front = mix(load4(values, near), load4(values, near + columns), down)
    line = mix(front, mix(load4(values, far), load4(values, far + columns), down), floats(within[0]))
    return maximum(mix(floats(line[0]), floats(line[1]), floats(within[2])) - OWN, 0)
