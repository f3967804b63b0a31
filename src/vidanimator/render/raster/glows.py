"""Draws the sheer parts of a built-in set: haze, beams and painted shadows."""

import numpy as np

from vidanimator.render.raster.coverage import SAMPLES, Band, rows_within
from vidanimator.render.raster.kernel import kernel
from vidanimator.render.raster.lanes import (
    doubles,
    floats,
    load16,
    quad,
    repeated,
    saturated,
    store,
    tiled,
    total,
    where,
)
from vidanimator.render.raster.triangles import Triangles, plane_at, spans, walls


@kernel
def add_glows(triangles: Triangles, planes: np.ndarray, chosen: np.ndarray, band: Band, pixels: np.ndarray) -> None:
    """Blend sheer triangles, in their order, over the band's sRGB pixels, as browsers do. Each has one colour."""
    edges, columns, is_colour = triangles.edges, repeated(quad(0, 1, 2, 3)), tiled(quad(1, 1, 1, 0))
    for triangle in chosen:
        sides, (top, bottom) = walls(edges, triangle), rows_within(triangles, triangle, band)
        nearer, step = edges[triangle, 0, 3], planes[triangle, 0, 3]
        for y in range(top, bottom):
            starts, stops = spans(sides, doubles(y + 0.5), doubles(0.5), band.width)
            start, stop, line = starts[0], stops[0], (y - band.top) * pixels.shape[1]
            base, value = (
                plane_at(edges, triangle, start + 0.5, y + 0.5)[3],
                plane_at(planes, triangle, start + 0.5, y + 0.5),
            )
            colour, along = tiled(floats(value * (255 / base))), columns
            for offset in range(4 * (line + start), 4 * (line + stop), 16):
                near, under = base + nearer * along, floats(load16(pixels, offset))
                seen = total(where(near > load16(band.nearness, offset), 1 / SAMPLES, 0))
                alpha = seen * is_colour * saturated((value[3] + step * along) / near)
                store(pixels, offset, where(along < stop - start, under + (colour - under) * alpha + 0.5, under))
                along += 4
