"""Turns the owners of a band's samples into pixels."""

import numpy as np
from numba import float32, uint32

from vidanimator.model.mesh import linear_to_srgb
from vidanimator.render.raster.coverage import SAMPLE_X, SAMPLE_Y, SAMPLES, Band, Triangles, dot, line_of
from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.shading import Frame, shade
from vidanimator.render.raster.surface import Surface, Triple
from vidanimator.render.raster.unlit import MIXED, Paint

LEVELS = 4095  # steps of linear light in the table below; enough for every dark sRGB value to have its own
TO_SRGB = np.rint(255 * linear_to_srgb(np.arange(LEVELS + 1) / LEVELS)).astype(np.uint8)


@kernel
def shade_other_pixels(
    surface: Surface,
    frame: Frame,
    triangles: Triangles,
    paint: Paint,
    lit: int,
    band: Band,
    dark: np.ndarray,
    whole: np.ndarray,
    light: np.ndarray,
) -> None:
    """Fill what `paint_whole_pixels` left, shading each surface once in a pixel, at the middle of its samples."""
    owners, edges, planes, dimming = band.owners, triangles.edges, paint.planes, paint.dimming
    for row in range(owners.shape[0]):
        for x in range(owners.shape[2]):
            if whole[row, x] != MIXED:
                continue
            red = green = blue = alpha = 0.0
            done = 0  # a bit for each sample
            for first in range(SAMPLES):
                if done >> first & 1:
                    continue
                owner, count, across, down = owners[row, first, x], 0.0, 0.0, 0.0
                for sample in range(first, SAMPLES):
                    other = owners[row, sample, x]
                    if other == owner or (
                        0 < owner < lit
                        and 0 < other < lit
                        and not done >> sample & 1
                        and _flush(surface, triangles, owner, other)
                    ):
                        done |= 1 << sample
                        count, across, down = count + 1, across + SAMPLE_X[sample], down + SAMPLE_Y[sample]
                place = x + across / count, band.top + row + down / count, 1.0
                p = dot(line_of(edges, owner, 0), place)
                q = dot(line_of(edges, owner, 1), place)
                depth = 1 / max(p + q + dot(line_of(edges, owner, 2), place), 1e-9)
                if 0 < owner < lit:
                    at = _inside(p * depth, q * depth, 1 - (p + q) * depth)
                    r, g, b = shade(surface, frame, triangles.faces[owner], at, depth, paint.grounded[owner] > 0)
                    a = 1.0
                else:
                    r = dot(line_of(planes, owner, 0), place) * depth
                    g = dot(line_of(planes, owner, 1), place) * depth
                    b = dot(line_of(planes, owner, 2), place) * depth
                    a = dot(line_of(planes, owner, 3), place) * depth
                share, shadow = count / SAMPLES, paint.grounded[owner] * dark[row, x]
                red += share * r * (1 - dimming[0] * shadow)
                green += share * g * (1 - dimming[1] * shadow)
                blue += share * b * (1 - dimming[2] * shadow)
                alpha += share * (a + (1 - a) * dimming[3] * shadow)
            light[row, 0, x], light[row, 1, x], light[row, 2, x], light[row, 3, x] = red, green, blue, alpha


@inner
def _flush(surface: Surface, triangles: Triangles, one: int, other: int) -> bool:
    """Whether two faces share a vertex and a material: then their shading joins, and one can stand for both."""
    faces, a, b = surface.faces, triangles.faces[one], triangles.faces[other]
    shared = False
    for corner in range(3):
        shared |= (
            (faces[a, corner] == faces[b, 0]) | (faces[a, corner] == faces[b, 1]) | (faces[a, corner] == faces[b, 2])
        )
    return shared & (surface.face_materials[a] == surface.face_materials[b])


@inner
def _inside(a: float, b: float, c: float) -> Triple:
    """Barycentric weights, brought within their face."""
    a, b, c = max(a, 0.0), max(b, 0.0), max(c, 0.0)
    scale = 1 / (a + b + c)
    return a * scale, b * scale, c * scale


@kernel
def encode_band(light: np.ndarray, levels: np.ndarray, image: np.ndarray) -> None:
    """Write sRGB pixels and, if the image has four channels, straight alpha. `levels` is scratch, (3, width)."""
    for row in range(len(image)):
        for channel in range(3):
            for x in range(image.shape[1]):
                value = light[row, channel, x] / max(light[row, 3, x], float32(1e-6))
                levels[channel, x] = np.int32(min(max(value, float32(0)), float32(1)) * float32(LEVELS) + float32(0.5))
        for x in range(image.shape[1]):
            for channel in range(3):
                image[row, x, channel] = TO_SRGB[uint32(levels[channel, x])]
        for x in range(image.shape[1] if image.shape[2] == 4 else 0):
            image[row, x, 3] = light[row, 3, x] * 255 + 0.5
