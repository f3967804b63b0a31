"""Mipmapped textures, packed into flat arrays, and trilinear sampling of them."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from vidanimator.model.mesh import BASE_COLOUR, EMISSIVE, TextureMap, linear_to_srgb, srgb_to_linear
from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import (
    Quad,
    bits,
    block,
    floats,
    floor,
    integers,
    load4,
    maximum,
    minimum,
    quad,
    repeated,
    shuffle,
    where,
)
from vidanimator.render.raster.srgb import decoded

MAX_SIDE = 2048  # texels; a larger image is drawn from a reduced copy
CLAMP, MIRROR, REPEAT, NEAREST = 33071, 33648, 10497, 9728  # glTF's sampler values
TO_LINEAR = srgb_to_linear(np.arange(256) / 255).astype(np.float32)

MAP = np.dtype(
    [
        ("first", "i8"),  # its rows in the table of levels
        ("last", "i8"),
        ("wrap_u", "i8"),
        ("wrap_v", "i8"),
        ("nearest", "i8"),
        ("srgb", "i8"),
        ("uv_set", "i8"),
        ("transform", "f4", (3, 4)),  # its columns, as quads
        ("texels", "f8"),  # along one unit of UV
    ]
)

# Of a square of four texels: each one's side across and down, from a quad of (left, top, right, bottom).
_across, _down, _twice = shuffle(0, 2, 0, 2), shuffle(1, 1, 3, 3), shuffle(0, 1, 0, 1)
_first, _second, _third, _fourth = (shuffle(*range(start, start + 4)) for start in range(0, 16, 4))


def pack_textures(maps: Sequence[TextureMap], images: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A MAP record for each map, a table of every level's (width, height, offset, 0), and all the RGBA texels."""
    records = np.zeros(len(maps), MAP)
    levels, texels, offset = [(1, 1, 0, 0)], [np.full((1, 4), 255, np.uint8)], 1
    chains: dict[tuple[int, bool], tuple[int, int]] = {}
    for index, texture in enumerate(maps):
        srgb = texture.slot in (BASE_COLOUR, EMISSIVE)
        if (texture.image, srgb) not in chains:
            first = len(levels)
            for level in _mipmaps(images[texture.image], srgb):
                levels.append((level.shape[1], level.shape[0], offset, 0))
                texels.append(level.reshape(-1, 4))
                offset += len(texels[-1])
            chains[texture.image, srgb] = first, len(levels) - 1
        first, last = chains[texture.image, srgb]
        uv_set, transform = texture.placement()
        records[index] = (
            first,
            last,
            texture.sampler.get("wrapS", REPEAT),
            texture.sampler.get("wrapT", REPEAT),
            texture.sampler.get("magFilter") == NEAREST,
            srgb,
            uv_set,
            np.pad(transform.T, ((0, 0), (0, 2))),
            math.sqrt(levels[first][0] * levels[first][1] * abs(np.linalg.det(transform[:, :2]))),
        )
    return records, np.array(levels, np.int32), np.concatenate(texels)


def _mipmaps(data: bytes, srgb: bool) -> list[np.ndarray]:
    """Each level halves the last, averaging light rather than display values."""
    image = Image.open(io.BytesIO(data))
    if image.mode == "I;16":  # Pillow would clip it to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))  # type: ignore[assignment]
    # Band by band: Pillow would weigh colours by an alpha that an opaque material ignores.
    bands = [band.reduce(math.ceil(max(image.size) / MAX_SIDE)) for band in image.convert("RGBA").split()]
    levels = [np.dstack([np.asarray(band) for band in bands])]
    coded = [srgb, srgb, srgb, False]
    bands = [
        Image.fromarray(TO_LINEAR[np.asarray(band)] if code else np.asarray(band, np.float32) / 255)
        for band, code in zip(bands, coded, strict=True)
    ]
    while max(bands[0].size) > 1:
        size = (max(bands[0].width // 2, 1), max(bands[0].height // 2, 1))
        bands = [band.resize(size, Image.Resampling.BOX) for band in bands]
        planes = [np.asarray(band) for band in bands]
        values = [linear_to_srgb(plane) if code else plane for plane, code in zip(planes, coded, strict=True)]
        levels.append(np.rint(np.dstack(values) * 255).astype(np.uint8))
    return levels


@inner
def _wrapped(sides: Quad, size: Quad, across: int, down: int) -> Quad:
    modes = quad(across, down, across, down)
    period = where(modes == MIRROR, 2 * size, size)
    within = sides - period * floor((sides + 0.5) / period)
    within = where(modes == CLAMP, sides, where(within < size, within, period - 1 - within))
    return minimum(maximum(within, 0), size - 1)


@inner
def sample(texture: np.void, levels: np.ndarray, texels: np.ndarray, uv: Quad, footprint: float) -> Quad:
    """Linear RGBA around the place in the first two lanes, for a pixel that is `footprint` units of UV wide."""
    matrix, span = texture["transform"], footprint * texture["texels"]
    uv = _twice(load4(matrix, 0) * uv[0] + load4(matrix, 4) * uv[1] + load4(matrix, 8))
    detail = min(math.log2(span), texture["last"] - texture["first"]) if span > 1 else 0.0
    finer, colour = int(detail), floats(0)
    for step in range(2 if detail > finer else 1):
        level = load4(levels, 4 * (texture["first"] + finer + step))
        size = floats(_twice(level))
        place = uv * size - 0.5
        if texture["nearest"] and detail == 0:
            place = floor(place + 0.5)
        sides, within = floor(place) + quad(0, 0, 1, 1), place - floor(place)
        if bits((sides < 0) | (sides >= size)):
            sides = _wrapped(sides, size, texture["wrap_u"], texture["wrap_v"])
        inside = minimum(maximum(integers(sides), 0), _twice(level) - 1)  # even for a UV that is not a number
        at = _down(inside) * level[0] + _across(inside) + level[2]
        found = block(
            load4(texels, 4 * at[0]), load4(texels, 4 * at[1]), load4(texels, 4 * at[2]), load4(texels, 4 * at[3])
        )
        square, shares = floats(found) * (1 / 255), where(quad(0, 0, 1, 1) > 0, within, 1 - within)
        square = (decoded(square) if texture["srgb"] else square) * repeated(_across(shares) * _down(shares))
        share = detail - finer if step else 1 - (detail - finer)
        colour += (_first(square) + _second(square) + _third(square) + _fourth(square)) * share
    return colour
