"""Shades the fragments of the character, or of a user's own set."""

import numpy as np

from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import absolute, floats, load4, load16, maximum, quad, sqrt, store, tiled, where
from vidanimator.render.raster.shadows import lit_share
from vidanimator.render.raster.surface import Surface, blend
from vidanimator.render.raster.unlit import dimmed
from vidanimator.render.raster.vectors import cross, dot, unit, vector
from vidanimator.render.shading.batch import BATCH, COLOUR, FLAT, KEY, NORMAL, OPEN, POINT, STRETCH, VIEW
from vidanimator.render.shading.environment import WRAP
from vidanimator.render.shading.frame import Frame
from vidanimator.render.shading.lighting import light_in_two_tones, light_physically, tone_map
from vidanimator.render.shading.materials import read_materials
from vidanimator.render.shading.occlusion import openness


@kernel
def shade_fragments(
    surface: Surface,
    frame: Frame,
    fragments: np.ndarray,
    batch: np.ndarray,
    dimming: np.ndarray,
    dark: np.ndarray,
    light: np.ndarray,
) -> None:
    """Add each one's share to its pixel of `light`. The last three are as in `paint_band`."""
    for start in range(0, len(fragments), BATCH):
        some = fragments[start : start + BATCH]
        _place(surface, frame, some, batch)
        _shadow(frame, some, batch)
        read_materials(surface, frame, some, batch)
        if frame.toon:
            light_in_two_tones(frame, len(some), batch)
        else:
            light_physically(frame, len(some), batch)
        tone_map(len(some), batch)
        for index in range(len(some)):
            fragment = some[index]
            pixel, colour = fragment["pixel"], where(quad(0, 0, 0, 1) > 0, 1, load4(batch, COLOUR + 4 * index))
            colour = dimmed(colour, dimming, load4(dark, pixel)[0] * fragment["grounded"])
            store(light, 4 * pixel, load4(light, 4 * pixel) + colour * fragment["share"])


@inner
def _place(surface: Surface, frame: Frame, fragments: np.ndarray, batch: np.ndarray) -> None:
    """Fill POINT, NORMAL, VIEW and STRETCH."""
    for index in range(len(fragments)):
        fragment, own = fragments[index], 4 * index
        corners, at = load4(surface.faces, 4 * fragment["face"]), load4(fragment["at"], 0)
        first = load4(frame.points, 4 * corners[0])
        to_second, to_third = load4(frame.points, 4 * corners[1]) - first, load4(frame.points, 4 * corners[2]) - first
        store(batch, POINT + own, first + to_second * at[1] + to_third * at[2])
        store(batch, FLAT + own, cross(to_second, to_third))
        store(batch, NORMAL + own, blend(frame.normals, corners, at))
    for own in range(0, 4 * len(fragments), 16):
        view, flat = unit(tiled(vector(frame.eye)) - load16(batch, POINT + own)), unit(load16(batch, FLAT + own))
        normal, squareness = unit(load16(batch, NORMAL + own)), dot(view, flat)
        # The side that we see, however the face is wound.
        store(batch, NORMAL + own, where(dot(normal, flat) * squareness < 0, 0 - normal, normal))
        store(batch, VIEW + own, view)
        store(batch, STRETCH + own, 1 / sqrt(maximum(absolute(squareness), 0.05)))


@inner
def _shadow(frame: Frame, fragments: np.ndarray, batch: np.ndarray) -> None:
    """Fill KEY and OPEN. What lies on the floor gets the floor's shadow in place of both."""
    for index in range(len(fragments)):
        point, normal = load4(batch, POINT + 4 * index), load4(batch, NORMAL + 4 * index)
        is_spared = fragments[index]["grounded"] > 0 or dot(normal, vector(frame.towards))[0] <= -WRAP
        store(batch, KEY + 4 * index, floats(1) if is_spared else lit_share(frame.shadow, point, normal))
    for index in range(0 if frame.toon else len(fragments)):
        point, normal = load4(batch, POINT + 4 * index), load4(batch, NORMAL + 4 * index)
        is_spared = fragments[index]["grounded"] > 0
        store(batch, OPEN + 4 * index, floats(1) if is_spared else openness(frame.fine, frame.coarse, point, normal))
