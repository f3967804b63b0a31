"""Finds what each fragment of a batch is made of."""

import math

import numpy as np

from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import Quad, floats, load4, quad, store
from vidanimator.render.raster.surface import COLOUR_MAP, EMISSIVE_MAP, FINISH_MAP, NORMAL_MAP, Surface, blend, look_up
from vidanimator.render.raster.vectors import cross, unit
from vidanimator.render.shading.batch import BUMPED, COLOUR, FINISH, GLOW, KEY, MTOON, NORMAL, PHYSICAL, STRETCH, UNLIT
from vidanimator.render.shading.frame import Frame
from vidanimator.render.shading.lighting import mtoon


@inner
def read_materials(surface: Surface, frame: Frame, fragments: np.ndarray, batch: np.ndarray) -> None:
    """Fill COLOUR, GLOW, FINISH and BUMPED."""
    for index in range(len(fragments)):
        fragment, own = fragments[index], 4 * index
        face, at = np.int64(fragment["face"]), load4(fragment["at"], 0)
        corners, pixel = (
            load4(surface.faces, 4 * face),
            fragment["depth"] * load4(batch, STRETCH + own)[0] / frame.focal,
        )
        material, normal = surface.materials[np.uint32(corners[3])], load4(batch, NORMAL + own)
        texel, glow, bumped = floats(1), load4(material["emissive"], 0), normal
        finish = quad(material["roughness"], material["metallic"], 1, UNLIT if material["unlit"] else PHYSICAL)
        for slot in range(material["slots"]):  # a loop, so that the look-up is compiled once
            texture = material["maps"][slot]
            if texture < 0:
                continue
            found = look_up(surface, texture, face, at, pixel)
            if slot == COLOUR_MAP:
                texel = found
            elif slot == FINISH_MAP:
                finish *= quad(found[1], found[2], 1, 1)
            elif slot == EMISSIVE_MAP:
                glow *= found
            elif slot == NORMAL_MAP:
                bumped = _bumped(surface, frame, texture, corners, normal, found, material["bumpiness"])
            else:
                finish *= quad(1, 1, 1 + material["occlusion"] * (found[0] - 1), 1)
        colour = load4(material["colour"], 0) * texel * blend(surface.colours, corners, at)
        if material["toon"] and not frame.toon:
            colour, finish = mtoon(frame, material, load4(batch, KEY + own), normal, colour, texel), floats(MTOON)
        store(batch, COLOUR + own, colour)
        store(batch, GLOW + own, glow)
        store(batch, FINISH + own, finish)
        store(batch, BUMPED + own, bumped)


@inner
def _bumped(
    surface: Surface, frame: Frame, index: int, corners: Quad, normal: Quad, texel: Quad, strength: float
) -> Quad:
    """By a normal map, whose right and up are those of the image as it lies on this face."""
    texture, points, uvs = surface.maps[index], frame.points, surface.uvs
    across, down = load4(texture["transform"], 0), load4(texture["transform"], 4)
    own = 2 * (corners + texture["uv_set"] * uvs.shape[1])
    b, c = load4(uvs, own[1]) - load4(uvs, own[0]), load4(uvs, own[2]) - load4(uvs, own[0])
    b, c, first = across * b[0] + down * b[1], across * c[0] + down * c[1], load4(points, 4 * corners[0])
    to_b, to_c = load4(points, 4 * corners[1]) - first, load4(points, 4 * corners[2]) - first
    right = unit(cross(normal, cross(to_b * c[1] - to_c * b[1], normal)))
    up = unit(cross(normal, cross(to_b * c[0] - to_c * b[0], normal)))
    way, strength = 2 * texel - 1, strength * math.copysign(1.0, b[0] * c[1] - c[0] * b[1])
    return unit((right * way[0] + up * way[1]) * strength + normal * max(way[2], 0.05))
