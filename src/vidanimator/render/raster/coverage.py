"""Finds the nearest triangle at each of a pixel's samples."""

from typing import NamedTuple

import numpy as np

from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import (
    Quad,
    doubles,
    floats,
    highest,
    integers,
    load16,
    lowest,
    quad,
    repeated,
    store,
    tiled,
    where,
)
from vidanimator.render.raster.surface import Surface, is_opaque
from vidanimator.render.raster.triangles import BACKGROUND, NEAR, Triangles, plane_at, spans, walls

SAMPLES = 4
# Positions within a pixel, one in each row and column of a 4 by 4 grid.
SAMPLE_X = (np.array([1, 3, 0, 2]) + 0.5) / SAMPLES
SAMPLE_Y = (np.arange(SAMPLES) + 0.5) / SAMPLES
FAR = 2.0**-40  # the background's nearness
NARROW = 8  # pixels: a triangle that is no wider is tested all across its box, which the processor can predict


class Band(NamedTuple):
    """Some rows of the picture. Each is longer than `width`, so that four pixels can be taken from any column."""

    top: int
    width: int
    owners: np.ndarray  # (rows, columns, SAMPLES)
    nearness: np.ndarray  # likewise: 1 / depth


@kernel
def clear(band: Band) -> None:
    for offset in range(0, band.owners.size, 16):
        store(band.owners, offset, tiled(integers(BACKGROUND)))
        store(band.nearness, offset, tiled(floats(FAR)))


@inner
def sample_places() -> tuple[Quad, Quad]:
    x, y = SAMPLE_X, SAMPLE_Y
    return doubles(quad(x[0], x[1], x[2], x[3])), doubles(quad(y[0], y[1], y[2], y[3]))


@inner
def rows_within(triangles: Triangles, triangle: int, band: Band) -> tuple[int, int]:
    row = np.uint64(triangle)
    return max(triangles.tops[row], band.top), min(triangles.bottoms[row], band.top + len(band.owners))


@kernel
def cover_solid(triangles: Triangles, chosen: np.ndarray, band: Band) -> None:
    """Give each sample to the nearest of the `chosen` triangles, if that is nearer than its owner."""
    owners, nearness, edges = band.owners, band.nearness, triangles.edges
    (across, down), columns = sample_places(), repeated(quad(0, 1, 2, 3))
    for triangle in chosen:
        row, sides = np.uint64(triangle), walls(edges, triangle)
        left, right = triangles.lefts[row], triangles.rights[row]
        step, rise, level = edges[row, 0, 3], edges[row, 1, 3], edges[row, 2, 3]
        is_wide, (top, bottom) = right - left > NARROW, rows_within(triangles, triangle, band)
        for y in range(top, bottom):
            start, stop = spans(sides, y + down, across, band.width)
            if is_wide:
                left = lowest(where(start < stop, start, band.width))[0]
                right = highest(where(start < stop, stop, 0))[0]
            base = tiled(floats(step * (left + across) + rise * (y + down) + level))
            starts, stops, along = tiled(floats(start - left)), tiled(floats(stop - left)), columns
            line = (y - band.top) * owners.shape[1]
            for offset in range(SAMPLES * (line + left), SAMPLES * (line + right), 16):
                near, known = base + step * along, load16(nearness, offset)
                wins = (along >= starts) & (along < stops) & (near > known) & (near < 1 / NEAR)
                store(nearness, offset, where(wins, near, known))
                store(owners, offset, where(wins, triangle, load16(owners, offset)))
                along += 4


@kernel
def cover_sheer(surface: Surface, triangles: Triangles, chosen: np.ndarray, focal: float, band: Band) -> None:
    """`cover_solid` for faces with alpha. It becomes coverage, which needs no sorting."""
    owners, nearness, (across, down) = band.owners, band.nearness, sample_places()
    for triangle in chosen:
        sides, (top, bottom) = walls(triangles.edges, triangle), rows_within(triangles, triangle, band)
        for y in range(top, bottom):
            start, stop = spans(sides, y + down, across, band.width)
            for sample in range(SAMPLES):
                for x in range(start[sample], stop[sample]):
                    weights = plane_at(triangles.edges, triangle, x + across[sample], y + down[sample])
                    near = weights[3]
                    if not nearness[y - band.top, x, sample] < near < 1 / NEAR:
                        continue
                    # Each 2 by 2 block of pixels has 16 evenly spread thresholds.
                    threshold = (sample + (2 * ((x ^ y) & 1) + (y & 1) + 0.5) / 4) / SAMPLES
                    face = np.int64(triangles.faces[triangle])
                    if is_opaque(surface, face, floats(weights / near), 1 / (near * focal), threshold):
                        nearness[y - band.top, x, sample], owners[y - band.top, x, sample] = near, triangle
