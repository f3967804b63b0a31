"""Draws what needs no lighting: a built-in set, outlines and the background. Their colours lie in planes."""

from typing import NamedTuple

import numpy as np
from numba import float32, uint64

from vidanimator.render.raster.coverage import (
    SAMPLES,
    Band,
    Triangles,
    dot,
    line_of,
    misses,
    nearness_line,
    span,
    walls,
)
from vidanimator.render.raster.kernel import inner, kernel

MIXED = -1  # the owner of a pixel whose samples have several


class Paint(NamedTuple):
    """A row for each of a frame's triangles."""

    planes: np.ndarray  # (triangles, 4, 3): lines whose values at (x, y, 1) are red, green, blue and alpha, over depth
    grounded: np.ndarray  # 1 where the triangle takes the floor's shadow, else 0
    dimming: np.ndarray  # how much full shadow takes from red, green, blue and transparency


@kernel
def lay_planes(
    triangles: Triangles, first: int, last: int, faces: np.ndarray, colours: np.ndarray, planes: np.ndarray
) -> None:
    """Fill the planes of the triangles from `first` up to `last`, given the RGBA of their mesh's vertices."""
    for triangle in range(first, last):
        face = triangles.faces[triangle]
        for channel in range(4):
            for term in range(3):
                total = 0.0
                for corner in range(3):
                    total += colours[faces[face, corner], channel] * triangles.edges[triangle, corner, term]
                planes[triangle, channel, term] = total


@kernel
def paint_whole_pixels(
    triangles: Triangles, paint: Paint, lit: int, band: Band, dark: np.ndarray, whole: np.ndarray, light: np.ndarray
) -> None:
    """Fill `light` in each run of pixels that one painted triangle owns, and mark the rest in `whole`.

    Triangles from 1 up to `lit` are not painted. `light` is (rows, 4, width): linear RGB times alpha, and alpha.
    """
    owners, width = band.owners, band.owners.shape[2]
    for row in range(len(owners)):
        for x in range(width):
            owner, same = owners[row, 0, x], True
            for sample in range(1, SAMPLES):
                same &= owners[row, sample, x] == owner
            whole[row, x] = owner if same & ((owner == 0) | (owner >= lit)) else np.int32(MIXED)
        stop = uint64(0)
        while stop < width:
            start, owner = stop, whole[row, stop]
            while stop < width and whole[row, stop] == owner:
                stop += uint64(1)
            if owner != MIXED:
                _paint_run(triangles, paint, owner, band.top, row, start, stop, dark, light)


@inner
def _paint_run(
    triangles: Triangles,
    paint: Paint,
    owner: int,
    top: int,
    row: int,
    start: int,
    stop: int,
    dark: np.ndarray,
    light: np.ndarray,
) -> None:
    place, plane = (start + 0.5, top + row + 0.5, 1.0), nearness_line(triangles, owner)
    near, nearer = float32(dot(plane, place)), float32(plane[0])
    for channel in range(4):
        line = line_of(paint.planes, owner, channel)
        value, step = float32(dot(line, place)), float32(line[0])
        dimming, shade = float32(paint.grounded[owner] * paint.dimming[channel]), float32(channel == 3)
        for x in range(start, stop):
            along = float32(np.int32(x - start))
            plain = (value + step * along) / (near + nearer * along)
            light[row, channel, x] = plain + (shade - plain) * dimming * dark[row, x]


@kernel
def add_glows(triangles: Triangles, planes: np.ndarray, first: int, last: int, band: Band, image: np.ndarray) -> None:
    """Blend sheer triangles, in their order, over the finished sRGB picture, as browsers do. Each has one colour."""
    boxes, bottom = triangles.boxes, band.top + len(band.owners)
    for triangle in range(first, last):
        if misses(boxes, triangle, band.top, bottom):
            continue
        sides, plane, sheer = (
            walls(triangles, triangle),
            nearness_line(triangles, triangle),
            line_of(planes, triangle, 3),
        )
        nearer, step = float32(plane[0]), float32(sheer[0])
        for y in range(max(boxes[triangle, 1], band.top), min(boxes[triangle, 3], bottom)):
            start, stop = span(sides, y + 0.5, 0.5, image.shape[1])
            row, line, place = uint64(y - band.top), uint64(y), (start + 0.5, y + 0.5, 1.0)
            base, value = float32(dot(plane, place)), float32(dot(sheer, place))
            red = float32(255 * dot(line_of(planes, triangle, 0), place) / base)
            green = float32(255 * dot(line_of(planes, triangle, 1), place) / base)
            blue = float32(255 * dot(line_of(planes, triangle, 2), place) / base)
            for x in range(start, stop):
                along = float32(np.int32(x - start))
                near, seen = base + nearer * along, float32(0)
                for sample in range(SAMPLES):
                    seen += float32(1 / SAMPLES) if near > band.nearness[row, sample, x] else float32(0)
                alpha = seen * min(max((value + step * along) / near, float32(0)), float32(1))
                image[line, x, 0] = _over(image[line, x, 0], red, alpha)
                image[line, x, 1] = _over(image[line, x, 1], green, alpha)
                image[line, x, 2] = _over(image[line, x, 2], blue, alpha)


@inner
def _over(under: int, colour: float, alpha: float) -> int:
    return np.int32(float32(under) + (colour - float32(under)) * alpha + float32(0.5))  # type: ignore[return-value]
