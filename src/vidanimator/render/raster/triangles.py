"""Lists the triangles that a camera may see, and finds the samples that each one holds.

Triangles stay in homogeneous coordinates (Olano and Greer, 1997). Their edge functions are then perspective-correct
barycentric weights, and clipping at the near plane is a test of each sample's depth.
"""

from typing import NamedTuple

import numpy as np

from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import (
    Quad,
    absolute,
    bits,
    doubles,
    integers,
    load4,
    load16,
    maximum,
    minimum,
    quad,
    store,
    third,
    where,
)
from vidanimator.render.raster.vectors import cross, dot

NEAR = 0.01  # character sizes in front of the eye, which is the unit of all depths here
LEAST_AREA = 1e-5  # square pixels; the edges of a smaller triangle are mostly rounding error
NUDGE = 1e-7  # pixels, so that rounding cannot put a sample that is on an edge outside both of its triangles
BACKGROUND = 0  # the owner of a sample that no triangle covers
BLANK = 1  # a row that adds no colour
FIRST = 2  # the first row that is a triangle
GROUP = 16  # triangles whose rows are checked at once


class Triangles(NamedTuple):
    """A sample's owner is a row of these."""

    faces: np.ndarray  # the face that each one shows, in its own mesh
    # (triangles, 3, 4): a plane, by its terms in x, y and 1, of each corner's weight over depth, and of 1 / depth
    edges: np.ndarray
    lefts: np.ndarray  # these four bound it, in pixels
    tops: np.ndarray
    rights: np.ndarray
    bottoms: np.ndarray

    @staticmethod
    def empty(room: int) -> "Triangles":
        faces, *box = np.empty((5, room + GROUP), np.int32)
        return Triangles(faces, np.empty((room, 3, 4)), *box)


@kernel
def project(points: np.ndarray, eye: np.ndarray, columns: np.ndarray, projected: np.ndarray) -> None:
    """Multiply each point's offset from the eye by a matrix, whose `columns` are quads."""
    for point in range(len(points)):
        x, y, z = points[point, 0] - eye[0], points[point, 1] - eye[1], points[point, 2] - eye[2]
        store(projected, 4 * point, x * load4(columns, 0) + y * load4(columns, 4) + z * load4(columns, 8))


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
    least, size = doubles(quad(0, 0, NEAR, 0)), doubles(quad(width, height, 1, 1))
    for face in chosen:
        a = load4(projected, 4 * faces[np.uint64(face), 0])
        b = load4(projected, 4 * faces[np.uint64(face), 1])
        c = load4(projected, 4 * faces[np.uint64(face), 2])
        before = maximum(maximum(a, b), c) < least
        beyond = (a > size * third(a)) & (b > size * third(b)) & (c > size * third(c))
        if bits(before) | bits(beyond) & 0b11:
            continue
        p = cross(b, c)
        determinant = dot(a, p)[0]  # negative for a face seen from the front
        if abs(determinant) <= LEAST_AREA * abs(a[2] * b[2] * c[2]) or (determinant > 0 and not two_sided[face]):
            continue
        low, high = _widened(a, b, _widened(b, c, _widened(c, a, (size, 0 * size))))
        low, high = integers(minimum(maximum(low, 0), size)), integers(minimum(high, size))
        row, scale = np.uint64(count), 1 / determinant
        triangles.lefts[row], triangles.rights[row], triangles.faces[row] = low[0], high[0], face
        triangles.tops[row], triangles.bottoms[row] = low[1], high[1]
        p, q, r = p * scale, cross(c, a) * scale, cross(a, b) * scale
        for term in range(3):
            for lane, value in enumerate((p[term], q[term], r[term], p[term] + q[term] + r[term])):
                triangles.edges[row, term, lane] = value
        count += 1
    return count


@inner
def _widened(start: Quad, end: Quad, box: tuple[Quad, Quad]) -> tuple[Quad, Quad]:
    """To hold an edge's start, if that is beyond the near plane, and the place where the edge crosses that plane."""
    low, high = box
    if start[2] >= NEAR:
        place = start / third(start)
        low, high = minimum(low, place), maximum(high, place + 1)
    if (start[2] < NEAR) != (end[2] < NEAR):
        place = (start + (end - start) * ((NEAR - start[2]) / (end[2] - start[2]))) / NEAR
        low, high = minimum(low, place), maximum(high, place + 1)
    return low, high


@kernel
def find_crossing(triangles: Triangles, first: int, last: int, top: int, bottom: int, found: np.ndarray) -> int:
    """List the triangles from `first` up to `last` that reach into some rows. Gives their count."""
    count = 0
    for group in range(first, last, GROUP):
        crossing = bits((load16(triangles.tops, group) < bottom) & (load16(triangles.bottoms, group) > top))
        for member in range(min(GROUP, last - group) if crossing else 0):
            found[np.uint64(count)] = group + member
            count += crossing >> member & 1
    return count


@inner
def plane_at(planes: np.ndarray, triangle: int, x: float, y: float) -> Quad:
    """`planes` are laid out as `Triangles.edges` are."""
    return load4(planes, 12 * triangle) * x + load4(planes, 12 * triangle + 4) * y + load4(planes, 12 * triangle + 8)


@inner
def walls(edges: np.ndarray, triangle: int) -> tuple[Quad, Quad, Quad]:
    """Each edge's side, slope and offset: the inside is right of x = slope·y + offset, or left for a side under 0."""
    side = load4(edges, 12 * triangle)
    side = where(absolute(side) > 1e-30, side, 1e-30)  # a level edge becomes a very shallow one
    scale = -1 / side
    return side, load4(edges, 12 * triangle + 4) * scale, load4(edges, 12 * triangle + 8) * scale


@inner
def spans(sides: tuple[Quad, Quad, Quad], y: Quad, shift: Quad, width: int) -> tuple[Quad, Quad]:
    """For four samples at (column + shift, y): the first column in which each is inside, and the one to stop at."""
    side, slope, offset = sides
    start, stop = doubles(0), doubles(width)
    for edge in range(3):
        x, is_left = slope[edge] * y + (offset[edge] + (1 + NUDGE) - shift), doubles(side[edge]) > 0
        start, stop = maximum(start, where(is_left, x, 0)), minimum(stop, where(is_left, width, x))
    return integers(minimum(start, width)), integers(maximum(stop, 0))
