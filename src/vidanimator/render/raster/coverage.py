"""Finds the nearest triangle at each of a pixel's samples.

Triangles stay in homogeneous coordinates (Olano and Greer, 1997). Their edge functions are then perspective-correct
barycentric weights, and clipping at the near plane is a test of each sample's depth.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, uint64

from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.surface import MASK, Surface, Triple, blend, look_up

NEAR = 0.01  # character sizes in front of the eye, which is the unit of all depths here
SAMPLES = 4
# Positions within a pixel, one in each row and column of a 4 by 4 grid.
SAMPLE_X = (np.array([1, 3, 0, 2]) + 0.5) / SAMPLES
SAMPLE_Y = (np.arange(SAMPLES) + 0.5) / SAMPLES
LEAST_AREA = 1e-5  # square pixels; the edges of a smaller triangle are mostly rounding error
BACKGROUND = 0  # the owner of a sample that no triangle covers


class Triangles(NamedTuple):
    """The faces that one camera may see. A sample's owner is a row of these, and the first row is the background."""

    faces: np.ndarray  # the face that each one shows, in its own mesh
    edges: np.ndarray  # (triangles, 3, 3): lines whose values at (x, y, 1) are each corner's weight over depth
    boxes: np.ndarray  # left, top, right and bottom, in pixels


class Band(NamedTuple):
    """Some rows of the picture."""

    top: int
    owners: np.ndarray  # (rows, SAMPLES, width)
    nearness: np.ndarray  # likewise: 1 / depth


@inner
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inner
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inner
def row_of(values: np.ndarray, row: int) -> Triple:
    return values[row, 0], values[row, 1], values[row, 2]


@inner
def line_of(lines: np.ndarray, triangle: int, line: int) -> Triple:
    return lines[triangle, line, 0], lines[triangle, line, 1], lines[triangle, line, 2]


@kernel
def add_triangles(
    projected: np.ndarray,
    faces: np.ndarray,
    chosen: np.ndarray,
    two_sided: np.ndarray,
    width: int,
    height: int,
    triangles: Triangles,
    count: int,
) -> int:
    """List those of the `chosen` faces that can be seen, from row `count` on. Gives the new count."""
    for face in chosen:
        a, b, c = (
            row_of(projected, faces[face, 0]),
            row_of(projected, faces[face, 1]),
            row_of(projected, faces[face, 2]),
        )
        if (
            max(a[2], b[2], c[2]) < NEAR
            or max(a[0], b[0], c[0]) < 0
            or max(a[1], b[1], c[1]) < 0
            or min(a[0] - width * a[2], b[0] - width * b[2], c[0] - width * c[2]) > 0
            or min(a[1] - height * a[2], b[1] - height * b[2], c[1] - height * c[2]) > 0
        ):
            continue
        lines = cross(b, c), cross(c, a), cross(a, b)
        determinant = dot(a, lines[0])  # negative for a face seen from the front
        if abs(determinant) <= LEAST_AREA * abs(a[2] * b[2] * c[2]) or (determinant > 0 and not two_sided[face]):
            continue
        left, top, right, bottom = float(width), float(height), 0.0, 0.0
        for start, end in (a, b), (b, c), (c, a):
            # Each corner in front of the near plane, and each place where an edge crosses that plane.
            for crossing in range(int(start[2] < NEAR), 1 + int((start[2] < NEAR) != (end[2] < NEAR))):
                share = (NEAR - start[2]) / (end[2] - start[2]) if crossing else 0.0
                near = 1 / (NEAR if crossing else start[2])
                x, y = (start[0] + share * (end[0] - start[0])) * near, (start[1] + share * (end[1] - start[1])) * near
                left, top, right, bottom = min(left, x), min(top, y), max(right, x + 1), max(bottom, y + 1)
        boxes = triangles.boxes
        boxes[count, 0], boxes[count, 1] = max(left, 0.0), max(top, 0.0)
        boxes[count, 2], boxes[count, 3] = min(right, width), min(bottom, height)
        for line in range(3):
            for term in range(3):
                triangles.edges[count, line, term] = lines[line][term] / determinant
        triangles.faces[count] = face
        count += 1
    return count


@inner
def misses(boxes: np.ndarray, triangle: int, top: int, bottom: int) -> bool:
    """Whether a triangle lies wholly above or below some rows. Most do, so this is one branch, and easy to predict."""
    return (boxes[uint64(triangle), 3] <= top) | (boxes[uint64(triangle), 1] >= bottom)


@inner
def walls(triangles: Triangles, triangle: int) -> tuple[Triple, Triple, Triple]:
    """Each edge as (side, slope, offset): the inside lies right of x = slope·y + offset, or left for a side under 0."""
    edges = triangles.edges
    return _wall(line_of(edges, triangle, 0)), _wall(line_of(edges, triangle, 1)), _wall(line_of(edges, triangle, 2))


@inner
def _wall(edge: Triple) -> Triple:
    side = edge[0] if abs(edge[0]) > 1e-30 else 1e-30  # a level edge becomes a very shallow one
    return side, -edge[1] / side, -edge[2] / side


@inner
def span(sides: tuple[Triple, Triple, Triple], y: float, shift: float, width: int) -> tuple[np.uint64, np.uint64]:
    """The columns whose sample at (column + shift, y) lies inside. Unsigned, which lets loops over them vectorise."""
    start, stop = 0.0, float(width)
    for side, slope, offset in (sides[0], sides[1], sides[2]):
        x = slope * y + offset - shift + 1
        start, stop = max(start, x if side > 0 else 0.0), min(stop, stop if side > 0 else x)
    return uint64(int(min(start, width))), uint64(int(max(stop, 0.0)))


@inner
def nearness_line(triangles: Triangles, triangle: int) -> Triple:
    """The line whose value at (x, y, 1) is 1 / depth."""
    edges = triangles.edges
    p, q, r = line_of(edges, triangle, 0), line_of(edges, triangle, 1), line_of(edges, triangle, 2)
    return p[0] + q[0] + r[0], p[1] + q[1] + r[1], p[2] + q[2] + r[2]


@kernel
def cover_solid(triangles: Triangles, first: int, last: int, band: Band) -> None:
    """Give each sample to the nearest of the triangles from `first` up to `last`, if it is nearer than its owner."""
    owners, nearness, boxes = band.owners, band.nearness, triangles.boxes
    bottom, width = band.top + len(owners), owners.shape[2]
    for triangle in range(first, last):
        if misses(boxes, triangle, band.top, bottom):
            continue
        sides, plane = walls(triangles, triangle), nearness_line(triangles, triangle)
        step = float32(plane[0])
        for y in range(max(boxes[triangle, 1], band.top), min(boxes[triangle, 3], bottom)):
            row = uint64(y - band.top)
            for sample in range(SAMPLES):
                start, stop = span(sides, y + SAMPLE_Y[sample], SAMPLE_X[sample], width)
                base = float32(dot(plane, (start + SAMPLE_X[sample], y + SAMPLE_Y[sample], 1.0)))
                for x in range(start, stop):
                    near = base + step * float32(np.int32(x - start))
                    wins = (near > nearness[row, sample, x]) & (near < float32(1 / NEAR))
                    nearness[row, sample, x] = near if wins else nearness[row, sample, x]
                    owners[row, sample, x] = np.int32(triangle) if wins else owners[row, sample, x]


@kernel
def cover_sheer(surface: Surface, triangles: Triangles, first: int, last: int, focal: float, band: Band) -> None:
    """`cover_solid` for faces with alpha. It becomes coverage, which needs no sorting."""
    owners, nearness, boxes, edges = band.owners, band.nearness, triangles.boxes, triangles.edges
    bottom = band.top + len(owners)
    for triangle in range(first, last):
        if misses(boxes, triangle, band.top, bottom):
            continue
        sides = walls(triangles, triangle)
        p, q, r = line_of(edges, triangle, 0), line_of(edges, triangle, 1), line_of(edges, triangle, 2)
        for y in range(max(boxes[triangle, 1], band.top), min(boxes[triangle, 3], bottom)):
            for sample in range(SAMPLES):
                start, stop = span(sides, y + SAMPLE_Y[sample], SAMPLE_X[sample], owners.shape[2])
                for x in range(int(start), int(stop)):
                    place = x + SAMPLE_X[sample], y + SAMPLE_Y[sample], 1.0
                    near = dot(p, place) + dot(q, place) + dot(r, place)
                    if not nearness[y - band.top, sample, x] < near < 1 / NEAR:
                        continue
                    at = dot(p, place) / near, dot(q, place) / near, dot(r, place) / near
                    # Each 2 by 2 block of pixels has 16 evenly spread thresholds.
                    threshold = (sample + (2 * ((x ^ y) & 1) + (y & 1) + 0.5) / 4) / SAMPLES
                    if is_opaque(surface, triangles.faces[triangle], at, 1 / (near * focal), threshold):
                        nearness[y - band.top, sample, x], owners[y - band.top, sample, x] = near, triangle


@inner
def is_opaque(surface: Surface, face: int, at: Triple, pixel: float, threshold: float) -> bool:
    """Whether a face's alpha at a point reaches `threshold`, or the cutoff of a material that has one."""
    material = surface.materials[surface.face_materials[face]]
    corners = surface.faces[face, 0], surface.faces[face, 1], surface.faces[face, 2]
    alpha = material["colour"][3] * blend(surface.colours, corners, at, 3)
    if material["colour_map"] >= 0:
        alpha *= look_up(surface, material["colour_map"], face, at, pixel)[3]
    return alpha >= (material["cutoff"] if material["alpha_mode"] == MASK else threshold)
