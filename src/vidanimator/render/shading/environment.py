"""Image-based light: what surrounds the character, blurred for each roughness, in small octahedral maps."""

from functools import cache

import numpy as np
from jaxtyping import Float

from vidanimator.render.looks import Look
from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import (
    Block,
    Quad,
    absolute,
    floats,
    floor,
    integers,
    load4,
    maximum,
    minimum,
    mix,
    second,
    total,
    where,
)
from vidanimator.render.scene import linear

SIDE = 24  # texels
WRAP = 0.2  # how far past its terminator a light reaches, as a cosine: lights are large and soft
BLURS = (0.1, 0.2, 0.42, 0.8)  # radians, of the reflections at a roughness of 0, a third, two thirds and 1
DIFFUSE = len(BLURS)  # the last map is the light on a matte surface
SOFTBOX = 0.3  # radians: the size of a fill light
IMAGE_SHARE = 0.55  # of the ambient light, which takes its pattern and its colours from the surroundings
# What a mirror shows is brighter overhead, and darker at the horizon, than the even light that matte things get.
MIRROR_GAINS = {-1.0: 1.2, -0.35: 0.9, 0.0: 0.3, 0.25: 1.0, 0.6: 2.8}  # by the sine of the height

Radiance = Float[np.ndarray, "directions 3"]


@cache
def directions() -> Float[np.ndarray, "directions 3"]:
    """Of a map's texels, row by row. Straight up is the middle, and straight down the corners."""
    x, z = (each.ravel() for each in np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2))
    y = 1 - np.abs(x) - np.abs(z)
    ways = np.column_stack([x + np.sign(x) * y.clip(max=0), y, z + np.sign(z) * y.clip(max=0)])
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


def environment_maps(look: Look, surroundings: Radiance | None) -> Float[np.ndarray, "maps side side 4"]:
    """All the light but the key's. `surroundings` are linear colours, whose brightness on the whole does not count."""
    ways = directions()
    angles, cosines = np.abs(ways).sum(axis=1) ** 3, ways @ ways.T
    angles /= angles.sum()
    upward = np.clip(0.5 + 2 * ways[:, 1:2], 0, 1)
    radiance = look.ambient * (upward * linear(look.sky) + (1 - upward) * linear(look.bounce))
    if surroundings is not None:
        gain = (angles @ radiance).sum() / max((angles @ surroundings).sum(), 0.1)
        radiance += IMAGE_SHARE * (gain * surroundings - radiance)

    def blurred(seen: Radiance, weights: np.ndarray) -> Radiance:
        return (weights * angles) @ seen / (weights @ angles)[:, None]

    mirrored = radiance * np.interp(ways[:, 1:2], [*MIRROR_GAINS], [*MIRROR_GAINS.values()])
    maps = [blurred(mirrored, np.exp((cosines - 1) / blur**2)) for blur in BLURS]
    maps.append(blurred(radiance, cosines.clip(min=0)))
    for light in look.fills:
        facing = (ways @ light.towards / np.linalg.norm(light.towards))[:, None]
        colour, spreads = light.strength * linear(light.colour), np.square(BLURS) + SOFTBOX**2
        for level, spread in enumerate(spreads):
            maps[level] += colour * np.exp((facing - 1) / spread) / (2 * spread)
        maps[DIFFUSE] += colour * (facing + WRAP).clip(min=0) / (1 + WRAP)
    return np.pad(np.array(maps, np.float32), ((0, 0), (0, 0), (0, 1))).reshape(-1, SIDE, SIDE, 4)


@inner
def map_place(way: Block) -> Block:
    """Where each direction lies in a map: the column in its first lane, and the row in its third."""
    way = way / (total(absolute(way)) + 1e-6)
    below = maximum(0 - second(way), 0)
    return minimum(maximum((way + where(way < 0, 0 - below, below) + 1) * ((SIDE - 1) / 2), 0), SIDE - 1.001)


@inner
def light_at(maps: np.ndarray, level: int, place: Quad) -> Quad:
    corner = integers(place)
    within, upper = place - floats(corner), 4 * ((level * SIDE + corner[2]) * SIDE + corner[0])
    lower = upper + 4 * SIDE
    left = mix(load4(maps, upper), load4(maps, lower), within[2])
    return mix(left, mix(load4(maps, upper + 4), load4(maps, lower + 4), within[2]), within[0])


@inner
def mirrored_light(maps: np.ndarray, roughness: Quad, place: Quad) -> Quad:
    level = roughness * (DIFFUSE - 1)
    sharper = np.int64(integers(level)[0])
    return mix(light_at(maps, sharper, place), light_at(maps, sharper + 1, place), level - floor(level))


@inner
def overhead_light(maps: np.ndarray) -> Quad:
    """On a matte surface that faces up."""
    return light_at(maps, np.int64(DIFFUSE), floats((SIDE - 1) / 2))
