"""Shapes as signed distance fields, negative inside, and their surfaces. Metres, Y up, facing +Z."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from skimage.measure import marching_cubes

from vidanimator.formats.mesh.normals import unit
from vidanimator.model.mesh import Mesh

Field = Callable[[np.ndarray], np.ndarray]
Point = tuple[float, float, float]

BOUNDS = np.array([(-0.9, -0.1, -1.1), (0.9, 1.7, 0.7)])  # every shape lies within
RELAXATIONS = 4


def oval(centre: Point, radii: Point) -> Field:
    """An ellipsoid; its distance is right near the surface."""

    def field(points: np.ndarray) -> np.ndarray:
        scaled = (points - centre) / radii + 1e-9
        length = np.linalg.norm(scaled, axis=1)
        return length * (length - 1) / np.linalg.norm(scaled / radii, axis=1)

    return field


def limb(start: Point, end: Point, start_radius: float, end_radius: float) -> Field:
    """A tapering rod with round ends."""
    axis = np.subtract(end, start)

    def field(points: np.ndarray) -> np.ndarray:
        along = np.clip((points - start) @ axis / (axis @ axis), 0, 1)
        radius = start_radius + along * (end_radius - start_radius)
        return np.linalg.norm(points - start - along[:, None] * axis, axis=1) - radius

    return field


def paired(shape: Field) -> Field:
    """A shape on the character's left, and its mirror image."""
    return lambda points: shape(np.c_[np.abs(points[:, 0]), points[:, 1:]])


def melt(softness: float, *shapes: Field) -> Field:
    """The union of shapes, with their joins filled over about `softness` metres."""

    def field(points: np.ndarray) -> np.ndarray:
        total = shapes[0](points)
        for shape in shapes[1:]:
            other = shape(points)
            total = np.minimum(total, other) - np.maximum(softness - np.abs(total - other), 0) ** 2 / (4 * softness)
        return total

    return field


def gradient(shape: Field, points: np.ndarray, step: float = 0.004) -> np.ndarray:
    return np.column_stack([shape(points + offset) - shape(points - offset) for offset in step * np.eye(3)]) / (
        2 * step
    )


def surface(shape: Field, cell: float) -> Mesh:
    """Marching cubes, then vertices spread evenly and settled on the true surface, with its exact normals."""
    low = np.floor(BOUNDS[0] / cell) * cell + cell / 2
    grid = np.stack(np.meshgrid(*map(np.arange, low, BOUNDS[1], [cell] * 3), indexing="ij"), axis=-1)
    points, faces, _, _ = marching_cubes(shape(grid.reshape(-1, 3)).reshape(grid.shape[:3]), 0.0)
    points = low + cell * points.astype(float)
    neighbours = sparse.csr_array((np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, axis=1).ravel())))
    for _ in range(RELAXATIONS):
        points = (points + neighbours @ points / neighbours.sum(axis=1)[:, None]) / 2
        for _ in range(2):
            points -= unit(gradient(shape, points)) * shape(points)[:, None]
    return Mesh(points, faces, unit(gradient(shape, points)))


def front_point(shape: Field, x: float, y: float) -> tuple[np.ndarray, np.ndarray]:
    """Where a ray from the front meets the shape, and the normal there."""
    depths = np.arange(BOUNDS[1, 2], BOUNDS[0, 2], -0.001)
    ray = np.c_[np.full(len(depths), x), np.full(len(depths), y), depths]
    point = ray[shape(ray) < 0][:1]
    return point[0], unit(gradient(shape, point))[0]
