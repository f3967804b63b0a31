"""Draws a frame's layers, a band of rows at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float, UInt8

from vidanimator.render.camera import Points
from vidanimator.render.looks import Look
from vidanimator.render.raster.coverage import FAR, SAMPLES, Band, clear, cover_sheer, cover_solid
from vidanimator.render.raster.floor import darken_band
from vidanimator.render.raster.fragments import list_fragments
from vidanimator.render.raster.glows import add_glows
from vidanimator.render.raster.layers import Layer
from vidanimator.render.raster.shadows import FloorMap
from vidanimator.render.raster.srgb import encode
from vidanimator.render.raster.surface import Surface
from vidanimator.render.raster.triangles import BACKGROUND, FIRST, Triangles, add_triangles, find_crossing, project
from vidanimator.render.raster.unlit import Paint, lay_planes, paint_band
from vidanimator.render.scene import linear
from vidanimator.render.shading.batch import FRAGMENT, empty_batch
from vidanimator.render.shading.frame import Frame
from vidanimator.render.shading.shader import shade_fragments

BAND = 16  # rows drawn at a time, so that their samples stay in the processor's cache

Rows = tuple[int, int]  # of the triangles: the first, and the one to stop at


class Drawing(NamedTuple):
    """All that a picture shows, from wherever it is taken."""

    layers: Sequence[tuple[Layer, Points]]  # the lit one, then the painted ones
    surface: Surface  # of the lit one
    frame: Frame
    floor: FloorMap
    look: Look
    size: float  # the character's, in metres


def draw(
    drawing: Drawing, projection: Float[np.ndarray, "3 3"], width: int, height: int
) -> UInt8[np.ndarray, "height width channels"]:
    """In sRGB, with straight alpha if the look is transparent."""
    triangles, paint, solid, sheer = _list_triangles(drawing, projection / drawing.size, width, height)
    surface, frame, rays = drawing.surface, drawing.frame, np.linalg.inv(projection)
    image = np.empty((height, width, 4 if drawing.look.transparent else 3), np.uint8)
    shape = BAND, (width + 7) // 4 * 4, SAMPLES
    owners, nearness, light = np.empty(shape, np.int32), np.empty(shape, np.float32), np.zeros(shape, np.float32)
    pixels, dark = np.empty(shape, np.uint8), np.empty(shape[:2], np.float32)
    found, unfinished = np.empty_like(triangles.faces), np.empty(dark.size, np.int32)
    fragments, batch = np.empty(owners.size, FRAGMENT), empty_batch()

    def crossing(rows: Rows, top: int) -> np.ndarray:
        return found[: find_crossing(triangles, *rows, top, top + BAND, found)]

    for top in range(0, height, BAND):
        band = Band(top, width, owners[: height - top], nearness[: height - top])
        clear(band)
        for rows in solid:
            cover_solid(triangles, crossing(rows, top), band)
        if sheer[0][0] < sheer[0][1]:
            cover_sheer(surface, triangles, crossing(sheer[0], top), frame.focal, band)
        darken_band(drawing.floor, rays, frame.eye, top, dark)
        if count := paint_band(paint, band, dark, light, unfinished):
            count = list_fragments(surface.faces, triangles, paint, band, unfinished[:count], fragments)
            shade_fragments(surface, frame, fragments[:count], batch, paint.dimming, dark, light)
        encode(light, pixels)
        for rows in sheer[1:]:
            add_glows(triangles, paint.planes, crossing(rows, top), band, pixels)
        if drawing.look.transparent:
            image[top : top + BAND] = pixels[: height - top, :width]
        else:
            cv2.cvtColor(pixels[: height - top, :width], cv2.COLOR_RGBA2RGB, image[top : top + BAND])
    return image


def _list_triangles(
    drawing: Drawing, projection: np.ndarray, width: int, height: int
) -> tuple[Triangles, Paint, list[Rows], list[Rows]]:
    """What the camera sees, and the rows of each layer's solid triangles and of its sheer ones."""
    look, room = drawing.look, FIRST + sum(len(layer.faces) for layer, _ in drawing.layers)
    triangles, planes, grounded = Triangles.empty(room), np.empty((room, 3, 4)), np.empty(room, np.float32)
    planes[:FIRST], grounded[:FIRST] = 0, 0
    planes[BACKGROUND, 2] = 0 if look.transparent else FAR * np.append(linear(look.background), 1)
    grounded[BACKGROUND] = not drawing.layers[0][0].grounded.any()  # a user's own floor ends where it ends
    columns, solid, sheer, last = np.c_[projection.T, np.zeros(3)].copy(), [], [], FIRST
    for layer, points in drawing.layers:
        projected, first = np.empty((len(points), 4)), last
        project(np.ascontiguousarray(points, float), np.array(drawing.frame.eye), columns, projected)
        middle = add_triangles(projected, layer.faces, layer.solid, layer.two_sided, width, height, triangles, first)
        last = add_triangles(projected, layer.faces, layer.sheer, layer.two_sided, width, height, triangles, middle)
        grounded[first:last] = layer.grounded[triangles.faces[first:last]]
        if layer.colours is not None:
            lay_planes(triangles, first, last, layer.faces, layer.colours, planes)
        solid.append((first, middle))
        sheer.append((middle, last))
    dimming = 1 - np.append(linear(look.shadow), _grey(look.shadow)).astype(np.float32)
    return triangles, Paint(planes, grounded, dimming, sheer[0][1]), solid, sheer


def _grey(colour: str) -> float:
    """A colour's mean sRGB value: editors and browsers blend by alpha in sRGB."""
    return sum(bytes.fromhex(colour.removeprefix("#"))) / (3 * 255)
