"""Draws what needs no lighting: a built-in set, outlines and the background. Their colours lie in planes."""

from typing import NamedTuple

import numpy as np

from vidanimator.render.raster.coverage import SAMPLE_X, SAMPLE_Y, SAMPLES, Band
from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import (
    Quad,
    bits,
    doubles,
    floats,
    load4,
    load16,
    quad,
    repeated,
    store,
    tiled,
    total,
    where,
)
from vidanimator.render.raster.triangles import BLANK, FIRST, Triangles, plane_at


class Paint(NamedTuple):
    """A row for each of a frame's triangles."""

    planes: np.ndarray  # like `Triangles.edges`, of red, green, blue and alpha over depth
    grounded: np.ndarray  # 1 where the triangle takes the floor's shadow, else 0
    dimming: np.ndarray  # how much full shadow takes from red, green, blue and transparency
    lit: int  # the rows from `FIRST` up to this one are lit, not painted


@kernel
def lay_planes(
    triangles: Triangles, first: int, last: int, faces: np.ndarray, colours: np.ndarray, planes: np.ndarray
) -> None:
    """Fill the planes of the triangles from `first` up to `last`, given the RGBA of their mesh's vertices."""
    for triangle in range(first, last):
        face = triangles.faces[triangle]
        a = doubles(load4(colours, 4 * faces[face, 0]))
        b = doubles(load4(colours, 4 * faces[face, 1]))
        c = doubles(load4(colours, 4 * faces[face, 2]))
        for offset in range(12 * triangle, 12 * triangle + 12, 4):
            weights = load4(triangles.edges, offset)
            store(planes, offset, a * weights[0] + b * weights[1] + c * weights[2])


@kernel
def paint_band(paint: Paint, band: Band, dark: np.ndarray, light: np.ndarray, unfinished: np.ndarray) -> int:
    """Fill `light` with the painted samples' share of each pixel: linear RGB times alpha, and alpha.

    Lists in `unfinished` the pixels that also have lit samples, and gives their count.
    """
    count, columns = 0, repeated(quad(0, 1, 2, 3))
    black, dimming = tiled(quad(0, 0, 0, 1)), tiled(load4(paint.dimming, 0))
    for row in range(len(band.owners)):
        y = band.top + row
        for x in range(0, band.width, 4):
            pixel = row * band.owners.shape[1] + x
            owners = load16(band.owners, SAMPLES * pixel)
            owner, lit = owners[0], bits((owners >= FIRST) & (owners < paint.lit))
            if bits(owners == owner) & ~lit == 0xFFFF:
                colours = tiled(floats(plane_at(paint.planes, owner, x + 0.5, y + 0.5)))
                colours += tiled(floats(load4(paint.planes, 12 * owner))) * columns
                colours *= SAMPLES / total(load16(band.nearness, SAMPLES * pixel))
                shadow = repeated(load4(dark, pixel)) * paint.grounded[np.uint32(owner)]
                store(light, 4 * pixel, colours + (black - colours) * dimming * shadow)
                continue
            for step in range(4):
                colour = floats(0) if lit == 0xFFFF else _mixed(paint, band, dark, pixel + step, x + step, y)
                store(light, 4 * (pixel + step), colour)
                unfinished[np.uint64(count)] = pixel + step
                count += lit >> SAMPLES * step & 0xF != 0
    return count


@inner
def _mixed(paint: Paint, band: Band, dark: np.ndarray, pixel: int, x: int, y: int) -> Quad:
    owners, depths = load4(band.owners, SAMPLES * pixel), 1 / load4(band.nearness, SAMPLES * pixel)
    owners = where((owners >= FIRST) & (owners < paint.lit), BLANK, owners)
    light, shadow = floats(0), load4(dark, pixel)[0]
    for sample in range(SAMPLES):
        owner = owners[sample]
        colour = floats(plane_at(paint.planes, owner, x + SAMPLE_X[sample], y + SAMPLE_Y[sample])) * depths[sample]
        light += dimmed(colour, paint.dimming, shadow * paint.grounded[np.uint32(owner)])
    return light * (1 / SAMPLES)


@inner
def dimmed(colour: Quad, dimming: np.ndarray, shadow: float) -> Quad:
    return colour + (quad(0, 0, 0, 1) - colour) * load4(dimming, 0) * shadow
