"""How a material answers the light. Colours are linear, and their last lane means nothing."""

import numpy as np

from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import (
    Quad,
    first,
    floats,
    fourth,
    load4,
    load16,
    maximum,
    minimum,
    mix,
    saturated,
    second,
    store,
    third,
    tiled,
    where,
)
from vidanimator.render.raster.vectors import dot, unit, vector
from vidanimator.render.shading.batch import (
    BUMPED,
    COLOUR,
    FINISH,
    GLOSS,
    GLOW,
    KEY,
    MATTE,
    NORMAL,
    OPEN,
    PHYSICAL,
    UNLIT,
    VIEW,
)
from vidanimator.render.shading.environment import DIFFUSE, WRAP, light_at, map_place, mirrored_light, overhead_light
from vidanimator.render.shading.frame import Frame

MIN_ROUGHNESS = 0.22  # lights are large, so even a mirror shows a highlight of some size
KEY_OCCLUSION = 0.4  # the share of the key light that a hollow can lose, for the same reason
# Khronos's PBR Neutral tone mapping: the grey that it takes off, where it starts to compress, and how it whitens.
TOE, SHOULDER, WHITENING = 0.04, 0.76, 0.15
TOON_EDGE = (0.12, 0.05)  # the cosine at which a toon's shade turns to light, and over how much of it
TOON_GLINT = (0.985, 0.004, 0.22)  # likewise for its highlight, and that highlight's brightness


@inner
def light_physically(frame: Frame, count: int, batch: np.ndarray) -> None:
    """Wrapped Lambert and a GGX highlight for the key light, and the surroundings, mirrored with Schlick's Fresnel."""
    towards, maps = tiled(vector(frame.towards)), frame.environment
    for own in range(0, 4 * count, 16):
        normal, view = load16(batch, BUMPED + own), load16(batch, VIEW + own)
        store(batch, MATTE + own, map_place(normal))
        store(batch, GLOSS + own, map_place(2 * saturated(dot(normal, view)) * normal - view))
    for own in range(0, 4 * count, 4):
        roughness = saturated(first(load4(batch, FINISH + own)))
        store(batch, MATTE + own, light_at(maps, np.int64(DIFFUSE), load4(batch, MATTE + own)))
        store(batch, GLOSS + own, mirrored_light(maps, roughness, load4(batch, GLOSS + own)))
    for own in range(0, 4 * count, 16):
        normal, view, finish = load16(batch, BUMPED + own), load16(batch, VIEW + own), load16(batch, FINISH + own)
        colour, openness = load16(batch, COLOUR + own), load16(batch, OPEN + own)
        roughness, metallic, ambient = saturated(first(finish)), second(finish), third(finish) * openness
        key = load16(batch, KEY + own) * (1 - KEY_OCCLUSION * (1 - openness)) * tiled(vector(frame.key))
        width, cosine, half = maximum(roughness, MIN_ROUGHNESS), dot(normal, towards), unit(towards + view)
        spread, aim, incidence = width * width * width * width, dot(normal, half), dot(half, view)
        falloff, slant = aim * aim * (spread - 1) + 1, 1 - saturated(dot(normal, view))
        shine = key * spread * maximum(cosine, 0) / (falloff * falloff * 4 * maximum(incidence * incidence, 0.25))
        matte = ambient * load16(batch, MATTE + own) + key * maximum(cosine + WRAP, 0) / (1 + WRAP)
        gloss, grazing = (
            ambient * load16(batch, GLOSS + own),
            0.5 * slant * slant * slant * slant * slant * (1 - roughness),
        )
        lit = (1 - metallic) * colour * matte + mix(0.04, colour, metallic) * (gloss + shine) + grazing * gloss
        store(batch, COLOUR + own, where(fourth(finish) == PHYSICAL, lit, colour))


@inner
def light_in_two_tones(frame: Frame, count: int, batch: np.ndarray) -> None:
    """The sky's light everywhere, and the key's in full or not at all."""
    towards, sky = tiled(vector(frame.towards)), tiled(overhead_light(frame.environment))
    for own in range(0, 4 * count, 16):
        normal, colour = load16(batch, NORMAL + own), load16(batch, COLOUR + own)
        lit = _step(dot(normal, towards), TOON_EDGE[0], TOON_EDGE[1]) * _step(load16(batch, KEY + own), 0.5, 0.3)
        aim = dot(normal, unit(towards + load16(batch, VIEW + own)))
        glint = TOON_GLINT[2] * lit * _step(aim, TOON_GLINT[0], TOON_GLINT[1]) + TOE
        toned = colour * (sky + lit * tiled(vector(frame.key))) + glint
        store(batch, COLOUR + own, where(fourth(load16(batch, FINISH + own)) == UNLIT, colour, toned))


@inner
def mtoon(frame: Frame, material: np.void, key: Quad, normal: Quad, colour: Quad, texel: Quad) -> Quad:
    """The key light falls all round, on the shade's colour or on the lit one."""
    width = max(2.0 - 2.0 * material["sharpness"], 0.04)
    lit = _step(dot(normal, vector(frame.towards)) + material["shift"], 0.0, width) * (0.5 + 0.5 * key)
    shaded = load4(material["shade"], 0) * (texel if material["shade_is_mapped"] else floats(1))
    return mix(shaded, colour, lit) * vector(frame.key) + 0.7 * colour * overhead_light(frame.environment) + TOE


@inner
def _step(value: Quad, edge: float, width: float) -> Quad:
    return saturated(0.5 + (value - edge) / width)


@inner
def tone_map(count: int, batch: np.ndarray) -> None:
    """Add the glow, and bring bright colours under 1 without changing their hue; only the brightest go white."""
    for own in range(0, 4 * count, 16):
        given = load16(batch, COLOUR + own)
        colour = given + load16(batch, GLOW + own)
        least = minimum(minimum(first(colour), second(colour)), third(colour))
        colour -= where(least < 2 * TOE, least - least * least / (4 * TOE), TOE)
        peak = maximum(maximum(maximum(first(colour), second(colour)), third(colour)), SHOULDER)
        shown = 1 - (1 - SHOULDER) ** 2 / (peak + (1 - 2 * SHOULDER))
        colour = shown * mix(1, colour / peak, 1 / (1 + WHITENING * (peak - shown)))
        store(batch, COLOUR + own, where(fourth(load16(batch, FINISH + own)) == UNLIT, given, colour))
