"""Lights one point of the character, or of a user's own set. Colours are linear, and their last lane means nothing."""

import math
from typing import NamedTuple

import numpy as np

from vidanimator.render.raster.environment import DIFFUSE, WRAP, light_from, mirrored_light
from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import Quad, absolute, floats, load4, maximum, minimum, quad, shuffle, sqrt, where
from vidanimator.render.raster.occlusion import Density, openness
from vidanimator.render.raster.shadows import FloorMap, lit_share
from vidanimator.render.raster.surface import Surface, blend, look_up
from vidanimator.render.raster.vectors import Triple, cross, dot, mix, saturated, unit, vector

MIN_ROUGHNESS = 0.22  # lights are large, so even a mirror shows a highlight of some size
KEY_OCCLUSION = 0.4  # the share of the key light that a hollow can lose, for the same reason
# Khronos's PBR Neutral tone mapping: the grey that it takes off, where it starts to compress, and how it whitens.
TOE, SHOULDER, WHITENING = 0.04, 0.76, 0.15
TOON_EDGE = (0.12, 0.05)  # the cosine at which a toon's shade turns to light, and over how much of it
TOON_GLINT = (0.985, 0.004, 0.22)  # likewise for its highlight, and that highlight's brightness

_red, _green, _blue = (shuffle(*[channel] * 4) for channel in range(3))


class Frame(NamedTuple):
    """What changes from one picture to the next."""

    points: np.ndarray  # (vertices, 4), as are the normals
    normals: np.ndarray
    eye: Triple
    focal: float  # pixels across a metre that is one character size away
    towards: Triple  # the key light
    key: Triple  # its colour
    environment: np.ndarray
    shadow: FloorMap
    fine: Density
    coarse: Density
    toon: bool


@inner
def shade(surface: Surface, frame: Frame, face: int, at: Quad, depth: float, grounded: bool) -> Quad:
    """The colour at barycentric position `at`. A `grounded` face gets the floor's softer shadow afterwards."""
    corners = load4(surface.faces, 4 * face)
    first = load4(frame.points, 4 * corners[0])
    sides = load4(frame.points, 4 * corners[1]) - first, load4(frame.points, 4 * corners[2]) - first
    point = first + sides[0] * at[1] + sides[1] * at[2]
    view, flat = unit(vector(frame.eye) - point), unit(cross(sides[0], sides[1]))
    normal, squareness = unit(blend(frame.normals, corners, at)), dot(view, flat)
    normal = where(dot(normal, flat) * squareness < 0, 0 - normal, normal)  # the side that we see, however it is wound
    pixel = np.float64(depth / (frame.focal * sqrt(maximum(absolute(squareness), 0.05)))[0])

    material = surface.materials[np.uint32(corners[3])]
    texel, glow = floats(1), load4(material["emissive"], 0)
    if material["colour_map"] >= 0:
        texel = look_up(surface, material["colour_map"], face, at, pixel)
    colour = load4(material["colour"], 0) * texel * blend(surface.colours, corners, at)
    if material["unlit"]:
        return colour
    key = floats(1)
    if not grounded and dot(normal, vector(frame.towards))[0] > -WRAP:
        key = lit_share(frame.shadow, point, normal)
    roughness, metallic, ambient, bumped = (
        floats(material["roughness"]),
        floats(material["metallic"]),
        floats(1),
        normal,
    )
    for slot in range(4 if material["has_more_maps"] else 0):  # a loop, so that the look-up is compiled once
        index = load4(material["more_maps"], 0)[slot]
        if index >= 0:
            found = look_up(surface, index, face, at, pixel)
            if slot == 0:
                roughness, metallic = roughness * _green(found), metallic * _blue(found)
            elif slot == 1:
                glow *= found
            elif slot == 2:
                bumped = _bumped(surface, index, corners, sides, normal, found, material["bumpiness"])
            else:
                ambient = 1 + material["occlusion"] * (_red(found) - 1)
    if frame.toon:
        colour = _two_tones(frame, key, normal, view, colour)
    elif material["toon"]:
        colour = _mtoon(frame, material, key, normal, colour, texel)
    else:
        open_share = floats(1) if grounded else openness(frame.fine, frame.coarse, point, normal)
        key *= 1 - KEY_OCCLUSION * (1 - open_share)
        colour = _reflect(frame, key, ambient * open_share, bumped, view, colour, saturated(roughness), metallic)
    return _tone_mapped(colour + glow)


@inner
def _bumped(
    surface: Surface, index: int, corners: Quad, sides: tuple[Quad, Quad], normal: Quad, texel: Quad, strength: float
) -> Quad:
    """By a normal map, whose right and up are those of the image as it lies on this face."""
    first, second = _uv_side(surface, index, corners[0], corners[1]), _uv_side(surface, index, corners[0], corners[2])
    strength *= math.copysign(1.0, first[0] * second[1] - second[0] * first[1])
    right = unit(cross(normal, cross(sides[0] * second[1] - sides[1] * first[1], normal)))
    up = unit(cross(normal, cross(sides[0] * second[0] - sides[1] * first[0], normal)))
    way = 2 * texel - 1
    return unit((right * way[0] + up * way[1]) * strength + normal * maximum(_blue(way), 0.05))


@inner
def _uv_side(surface: Surface, index: int, start: int, end: int) -> Quad:
    """From one vertex to another, in a map's image."""
    texture = surface.maps[index]
    first = texture["uv_set"] * surface.uvs.shape[1]
    step = load4(surface.uvs, 2 * (first + end)) - load4(surface.uvs, 2 * (first + start))
    return load4(texture["transform"], 0) * step[0] + load4(texture["transform"], 4) * step[1]


@inner
def _reflect(
    frame: Frame, key: Quad, ambient: Quad, normal: Quad, view: Quad, colour: Quad, roughness: Quad, metallic: Quad
) -> Quad:
    """Wrapped Lambert and a GGX highlight for the key light, and the surroundings, mirrored with Schlick's Fresnel."""
    facing, towards = saturated(dot(normal, view)), vector(frame.towards)
    gloss = ambient * mirrored_light(frame.environment, roughness, 2 * facing * normal - view)
    width, cosine, half = maximum(roughness, MIN_ROUGHNESS), dot(normal, towards), unit(towards + view)
    spread, aim, incidence = width * width * width * width, dot(normal, half), dot(half, view)
    falloff, key = aim * aim * (spread - 1) + 1, key * vector(frame.key)
    shine = key * spread * maximum(cosine, 0) / (falloff * falloff * 4 * maximum(incidence * incidence, 0.25))
    matte = ambient * light_from(frame.environment, DIFFUSE, normal) + key * maximum(cosine + WRAP, 0) / (1 + WRAP)
    slant = 1 - facing
    grazing = 0.5 * slant * slant * slant * slant * slant * (1 - roughness)
    return (1 - metallic) * colour * matte + mix(floats(0.04), colour, metallic) * (gloss + shine) + grazing * gloss


@inner
def _mtoon(frame: Frame, material: np.void, key: Quad, normal: Quad, colour: Quad, texel: Quad) -> Quad:
    """The key light falls all round, on the shade's colour or on the lit one."""
    width = max(2.0 - 2.0 * material["sharpness"], 0.04)
    lit = _step(dot(normal, vector(frame.towards)) + material["shift"], 0.0, width) * (0.5 + 0.5 * key)
    shaded = load4(material["shade"], 0) * (texel if material["shade_is_mapped"] else floats(1))
    return mix(shaded, colour, lit) * vector(frame.key) + 0.7 * colour * _sky(frame) + TOE


@inner
def _two_tones(frame: Frame, key: Quad, normal: Quad, view: Quad, colour: Quad) -> Quad:
    """The sky's light everywhere, and the key's in full or not at all."""
    towards = vector(frame.towards)
    lit = _step(dot(normal, towards), TOON_EDGE[0], TOON_EDGE[1]) * _step(key, 0.5, 0.3)
    glint = TOON_GLINT[2] * lit * _step(dot(normal, unit(towards + view)), TOON_GLINT[0], TOON_GLINT[1]) + TOE
    return colour * (_sky(frame) + lit * vector(frame.key)) + glint


@inner
def _sky(frame: Frame) -> Quad:
    return light_from(frame.environment, DIFFUSE, quad(0, 1, 0, 0))


@inner
def _step(value: Quad, edge: float, width: float) -> Quad:
    return saturated(0.5 + (value - edge) / width)


@inner
def _tone_mapped(colour: Quad) -> Quad:
    """Bring bright colours under 1 without changing their hue; only the brightest go white."""
    least = minimum(minimum(_red(colour), _green(colour)), _blue(colour))
    colour -= where(least < 2 * TOE, least - least * least / (4 * TOE), TOE)
    peak = maximum(maximum(_red(colour), _green(colour)), _blue(colour))
    if peak[0] <= SHOULDER:
        return colour
    shown = 1 - (1 - SHOULDER) ** 2 / (peak + (1 - 2 * SHOULDER))
    return shown * mix(floats(1), colour / peak, 1 / (1 + WHITENING * (peak - shown)))
