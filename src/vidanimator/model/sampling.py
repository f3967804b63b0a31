"""Even samples of the surface that can be seen from outside, so that tessellation and buried faces do not matter."""

import itertools
from dataclasses import dataclass, fields

import numpy as np
from jaxtyping import Float, Int

from vidanimator.model.compiling import compiled
from vidanimator.model.welding import face_areas

CANDIDATES = 5  # random points drawn for each sample kept
DEPTH_PIXELS = 112  # side of the depth map that decides what is seen
DEPTH_SLACK = 1.2  # pixels by which a point may lie behind the depth map and still count as seen
_CUBE = np.array([view for view in itertools.product((-1.0, 0.0, 1.0), repeat=3) if any(view)])
_VIEWS = _CUBE / np.linalg.norm(_CUBE, axis=1, keepdims=True)
_RIGHT = np.cross(_VIEWS, [0.36, 0.48, 0.8]) / np.linalg.norm(np.cross(_VIEWS, [0.36, 0.48, 0.8]), axis=1)[:, None]
_CAMERAS = np.stack([_RIGHT, np.cross(_VIEWS, _RIGHT), _VIEWS], axis=1)


@dataclass(frozen=True)
class Surface:
    """Samples in farthest-point order: the first so many of them also cover the mesh evenly."""

    points: Float[np.ndarray, "samples 3"]
    normals: Float[np.ndarray, "samples 3"]  # towards the open air, whichever way the face winds
    openness: Float[np.ndarray, " samples"]  # share of directions from which the point is seen
    radii: Float[np.ndarray, " samples"]  # of the largest ball that fits under the point
    faces: Int[np.ndarray, " samples"]
    corners: Int[np.ndarray, "samples 3"]  # the vertices of each sample's face
    barycentric: Float[np.ndarray, "samples 3"]

    def interpolate(self, values: Float[np.ndarray, "vertices channels"]) -> Float[np.ndarray, "samples channels"]:
        return np.einsum("sc,scv->sv", self.barycentric, values[self.corners])


def sample_surfaces(
    vertices: Float[np.ndarray, "vertices 3"],
    faces: Int[np.ndarray, "faces 3"],
    count: int,
    rng: np.random.Generator,
    draws: int = 1,
) -> list[Surface]:
    """`draws` independent sets of `count` samples."""
    struck, barycentric = strew(vertices, faces, count * CANDIDATES * draws, rng)
    triangles = vertices[faces[struck]]
    points = np.einsum("sc,scx->sx", barycentric, triangles)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)

    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    reach = np.linalg.norm(points - centre, axis=1).max()
    zoom = (DEPTH_PIXELS / 2 - 1) / reach
    seen = _seen_from((vertices - centre) * zoom, faces.astype(np.int64), (points - centre) * zoom, _CAMERAS)
    normals[np.sum((seen @ _VIEWS) * normals, axis=1) < -1] *= -1
    openness = seen.mean(axis=1)

    surfaces = []
    for share in np.array_split(rng.permutation(np.flatnonzero(openness > 1.5 / len(_VIEWS))), draws):
        kept = share[_farthest_points(np.ascontiguousarray(points[share].T, np.float32), count)]
        radii = _inner_radii(points[kept], normals[kept], reach / 2)
        place = struck[kept], faces[struck[kept]], barycentric[kept]
        surfaces.append(Surface(points[kept], normals[kept], openness[kept], radii, *place))
    return surfaces


def strew(
    vertices: Float[np.ndarray, "vertices 3"], faces: Int[np.ndarray, "faces 3"], count: int, rng: np.random.Generator
) -> tuple[Int[np.ndarray, " samples"], Float[np.ndarray, "samples 3"]]:
    """Random places, evenly over the area: each one's face, and its barycentric coordinates."""
    cumulative = np.cumsum(face_areas(vertices, faces))
    struck = np.searchsorted(cumulative, (np.arange(count) + rng.random(count)) / count * cumulative[-1])
    return struck, rng.dirichlet(np.ones(3), count)


def join_surfaces(surfaces: list[Surface]) -> Surface:
    return Surface(*(np.concatenate([getattr(each, field.name) for each in surfaces]) for field in fields(Surface)))


@compiled(fastmath=True)
def _seen_from(vertices: np.ndarray, faces: np.ndarray, points: np.ndarray, cameras: np.ndarray) -> np.ndarray:
    """1 where a point is unhidden in an orthographic camera. Positions are pixels from the image's centre.

    The cameras from the end of the list face those from its start, so one drawing of the mesh serves two.
    """
    seen = np.zeros((len(points), len(cameras)))
    half = DEPTH_PIXELS / 2
    for view in range(len(cameras) // 2):
        front, back = np.full((DEPTH_PIXELS, DEPTH_PIXELS), -1e9), np.full((DEPTH_PIXELS, DEPTH_PIXELS), 1e9)
        screen = _project(vertices, cameras[view], half)
        for face in range(len(faces)):
            a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
            x, y, z = screen[a, 0], screen[a, 1], screen[a, 2]
            bx, by, cx, cy = screen[b, 0] - x, screen[b, 1] - y, screen[c, 0] - x, screen[c, 1] - y
            area = bx * cy - by * cx
            if abs(area) < 1e-12:
                continue
            for i in range(max(int(x + min(0.0, bx, cx)) + 1, 0), min(int(x + max(0.0, bx, cx)) + 1, DEPTH_PIXELS)):
                for j in range(max(int(y + min(0.0, by, cy)) + 1, 0), min(int(y + max(0.0, by, cy)) + 1, DEPTH_PIXELS)):
                    u, v = ((i - x) * cy - (j - y) * cx) / area, (bx * (j - y) - by * (i - x)) / area
                    if u >= 0 and v >= 0 and u + v <= 1:
                        depth = z + u * (screen[b, 2] - z) + v * (screen[c, 2] - z)
                        front[i, j], back[i, j] = max(front[i, j], depth), min(back[i, j], depth)
        screen = _project(points, cameras[view], half)
        for point in range(len(points)):
            i, j = int(screen[point, 0] + 0.5), int(screen[point, 1] + 0.5)
            seen[point, view] = screen[point, 2] >= front[i, j] - DEPTH_SLACK
            seen[point, -1 - view] = screen[point, 2] <= back[i, j] + DEPTH_SLACK
    return seen


@compiled(fastmath=True)
def _project(points: np.ndarray, camera: np.ndarray, shift: float) -> np.ndarray:
    screen = np.empty((len(points), 3))
    for i in range(len(points)):
        for axis in range(3):
            along = points[i, 0] * camera[axis, 0] + points[i, 1] * camera[axis, 1] + points[i, 2] * camera[axis, 2]
            screen[i, axis] = along + shift
    return screen


@compiled(fastmath=True)
def _farthest_points(coordinates: np.ndarray, count: int) -> np.ndarray:
    x, y, z = coordinates[0], coordinates[1], coordinates[2]
    chosen = np.zeros(count, np.int64)
    gaps = np.full(len(x), np.float32(1e30))
    # Non-negative floats sort as their bits do, and the search for the largest integer vectorises.
    bits = gaps.view(np.int32)
    for rank in range(1, count):
        px, py, pz = x[chosen[rank - 1]], y[chosen[rank - 1]], z[chosen[rank - 1]]
        for i in range(len(x)):
            gaps[i] = min(gaps[i], (x[i] - px) ** 2 + (y[i] - py) ** 2 + (z[i] - pz) ** 2)
        widest = np.int32(0)
        for i in range(len(x)):
            widest = max(widest, bits[i])
        while bits[chosen[rank]] != widest:
            chosen[rank] += 1
    return chosen


@compiled(fastmath=True)
def _inner_radii(points: np.ndarray, normals: np.ndarray, largest: float) -> np.ndarray:
    """The smallest ball that is tangent under a point and touches one on the far side."""
    radii = np.full(len(points), largest)
    for i in range(len(points)):
        for j in range(len(points)):
            dx, dy, dz = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1], points[i, 2] - points[j, 2]
            depth = dx * normals[i, 0] + dy * normals[i, 1] + dz * normals[i, 2]
            squared = dx * dx + dy * dy + dz * dz
            # Points at a shallow angle are the surface's own wrinkles.
            if squared < 2 * depth * radii[i] and depth * depth > 0.4 * squared:
                radii[i] = squared / (2 * depth)
    return radii
