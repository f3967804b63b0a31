"""Lights one point of the character, or of a user's own set."""

import math
from typing import NamedTuple

import numpy as np

from vidanimator.render.raster.coverage import cross, dot, row_of
from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.shadows import FloorMap, lit_share
from vidanimator.render.raster.surface import Surface, Triple, blend, look_up

WRAP = 0.2  # how far past its terminator a light reaches, as a cosine: lights are large and soft
MIN_ROUGHNESS = 0.22  # likewise: even a mirror shows a highlight of some size
SHOULDER = 0.85  # linear brightness above which highlights roll off
TOON_EDGE = (0.12, 0.05)  # the cosine at which a toon's shade turns to light, and over how much of it
TOON_GLINT = (0.985, 0.004, 0.22)  # likewise for its highlight, and that highlight's brightness
SKY, BOUNCE, KEY = range(3)  # rows of the light table


class Frame(NamedTuple):
    """What changes from one picture to the next."""

    points: np.ndarray
    normals: np.ndarray
    eye: Triple
    focal: float  # pixels across a metre that is one character size away
    lights: np.ndarray
    shadow: FloorMap
    toon: bool


@inner
def _unit(x: float, y: float, z: float) -> Triple:
    scale = 1 / math.sqrt(x * x + y * y + z * z + 1e-30)
    return x * scale, y * scale, z * scale


@inner
def _vector(values: np.ndarray, corners: tuple[int, int, int], at: Triple) -> Triple:
    a, b, c = row_of(values, corners[0]), row_of(values, corners[1]), row_of(values, corners[2])
    return dot((a[0], b[0], c[0]), at), dot((a[1], b[1], c[1]), at), dot((a[2], b[2], c[2]), at)


@inner
def shade(surface: Surface, frame: Frame, face: int, at: Triple, depth: float, grounded: bool) -> Triple:
    """Linear RGB at barycentric position `at`. A `grounded` face gets the floor's softer shadow afterwards."""
    corners = surface.faces[face, 0], surface.faces[face, 1], surface.faces[face, 2]
    point = _vector(frame.points, corners, at)
    view = _unit(frame.eye[0] - point[0], frame.eye[1] - point[1], frame.eye[2] - point[2])
    flat = _unit(
        *cross(_vector(frame.points, corners, (-1.0, 1.0, 0.0)), _vector(frame.points, corners, (-1.0, 0.0, 1.0)))
    )
    normal = _unit(*_vector(frame.normals, corners, at))
    if dot(normal, flat) * dot(view, flat) < 0:  # the side that we see, however the face is wound
        normal = -normal[0], -normal[1], -normal[2]
    pixel = depth / (frame.focal * math.sqrt(max(abs(dot(view, flat)), 0.05)))

    material = surface.materials[surface.face_materials[face]]
    tint, texel = material["colour"], (1.0, 1.0, 1.0, 1.0)
    if material["colour_map"] >= 0:
        texel = look_up(surface, material["colour_map"], face, at, pixel)
    colour = (
        tint[0] * texel[0] * blend(surface.colours, corners, at, 0),
        tint[1] * texel[1] * blend(surface.colours, corners, at, 1),
        tint[2] * texel[2] * blend(surface.colours, corners, at, 2),
    )
    if material["unlit"]:
        return colour
    roughness, metallic = material["roughness"], material["metallic"]
    if material["finish_map"] >= 0:
        texel = look_up(surface, material["finish_map"], face, at, pixel)
        roughness, metallic = roughness * texel[1], metallic * texel[2]
    key = 1.0
    if not grounded and dot(normal, row_of(frame.lights, KEY)) > -WRAP:
        key = lit_share(frame.shadow, point, normal)
    if frame.toon:
        red, green, blue = _two_tones(frame.lights, key, normal, view, colour)
    else:
        red, green, blue = _reflect(frame.lights, key, normal, view, colour, roughness, metallic)
    glow, texel = material["emissive"], (1.0, 1.0, 1.0, 1.0)
    if material["emissive_map"] >= 0:
        texel = look_up(surface, material["emissive_map"], face, at, pixel)
    return _roll_off(red + glow[0] * texel[0], green + glow[1] * texel[1], blue + glow[2] * texel[2])


@inner
def _reflect(
    lights: np.ndarray, key: float, normal: Triple, view: Triple, colour: Triple, roughness: float, metallic: float
) -> Triple:
    """Wrapped Lambert and a GGX highlight for each light, and the sky and floor mirrored with Schlick's Fresnel."""
    facing = min(max(dot(normal, view), 0.0), 1.0)
    mirrored = 2 * facing * normal[0] - view[0], 2 * facing * normal[1] - view[1], 2 * facing * normal[2] - view[2]
    fresnel = (1 - facing) ** 5 * (1 - roughness)
    spread = max(roughness, MIN_ROUGHNESS) ** 4
    red = green = blue = 0.0
    for index in range(len(lights)):
        towards = row_of(lights, index)
        cosine = dot(normal, towards)
        if index < KEY:
            diffuse, shine = 0.5 + 0.5 * cosine, 0.8 + 0.8 * dot(mirrored, towards)
            grazing = fresnel * shine
        elif cosine > -WRAP:
            half = _unit(towards[0] + view[0], towards[1] + view[1], towards[2] + view[2])
            lobe = spread / (dot(normal, half) ** 2 * (spread - 1) + 1) ** 2
            share = key if index == KEY else 1.0
            diffuse = share * (cosine + WRAP) / (1 + WRAP)
            shine = share * lobe * max(cosine, 0.0) / (4 * max(dot(half, view) ** 2, 0.25))
            grazing = 0.0
        else:
            continue
        coloured = diffuse * (1 - metallic) + shine * metallic
        white = (0.04 * shine * (1 - 0.5 * roughness) + 0.5 * grazing) * (1 - metallic)
        red += lights[index, 3] * (colour[0] * coloured + white)
        green += lights[index, 4] * (colour[1] * coloured + white)
        blue += lights[index, 5] * (colour[2] * coloured + white)
    return red, green, blue


@inner
def _two_tones(lights: np.ndarray, key: float, normal: Triple, view: Triple, colour: Triple) -> Triple:
    """The sky's light everywhere, and the key's in full or not at all."""
    towards = row_of(lights, KEY)
    lit = _step(dot(normal, towards), TOON_EDGE[0], TOON_EDGE[1]) * _step(key, 0.5, 0.3)
    half = _unit(towards[0] + view[0], towards[1] + view[1], towards[2] + view[2])
    glint = TOON_GLINT[2] * lit * _step(dot(normal, half), TOON_GLINT[0], TOON_GLINT[1])
    return (
        colour[0] * (lights[SKY, 3] + lit * lights[KEY, 3]) + glint,
        colour[1] * (lights[SKY, 4] + lit * lights[KEY, 4]) + glint,
        colour[2] * (lights[SKY, 5] + lit * lights[KEY, 5]) + glint,
    )


@inner
def _step(value: float, edge: float, width: float) -> float:
    return min(max(0.5 + (value - edge) / width, 0.0), 1.0)


@inner
def _roll_off(red: float, green: float, blue: float) -> Triple:
    """Bring bright colours under 1 without changing their hue; only the brightest go white."""
    peak = max(red, green, blue)
    if peak <= SHOULDER:
        return red, green, blue
    shown = 1 - (1 - SHOULDER) ** 2 / (peak + 1 - 2 * SHOULDER)
    pure = 1 / (1 + 0.3 * (peak - shown))
    scale, white = pure * shown / peak, (1 - pure) * shown
    return red * scale + white, green * scale + white, blue * scale + white
