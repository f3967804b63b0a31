"""The sRGB curve, for four RGBA pixels at once. Polynomials stand in for its powers, to a tenth of a level."""

import numpy as np

from vidanimator.model.mesh import srgb_to_linear
from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import (
    Block,
    fourth,
    load16,
    maximum,
    quad,
    saturated,
    sqrt,
    store,
    tiled,
    where,
)

KNEE, SLOPE = 0.04045, 12.92  # the coded value below which the curve is straight, and its slope there
DEGREE = 7
_CODED = np.linspace(KNEE, 1, 256)
_LINEAR = srgb_to_linear(_CODED)
_DECODING = tuple(np.polyfit(_CODED, _LINEAR, DEGREE, w=_CODED / _LINEAR).astype(np.float32))
_ENCODING = tuple(np.polyfit(np.sqrt(_LINEAR), _CODED, DEGREE).astype(np.float32))  # of the square root


@inner
def _polynomial(terms: tuple[float, ...], x: Block) -> Block:
    value = terms[0] * x + terms[1]
    for power in range(2, DEGREE + 1):
        value = value * x + terms[power]
    return value


@inner
def _is_alpha() -> Block:
    return tiled(quad(0, 0, 0, 1)) > 0


@inner
def decoded(coded: Block) -> Block:
    """From 0 to 1, both."""
    return where(_is_alpha(), coded, where(coded < KNEE, coded * (1 / SLOPE), _polynomial(_DECODING, coded)))


@kernel
def encode(light: np.ndarray, pixels: np.ndarray) -> None:
    """From linear RGB times alpha, and alpha, to bytes of sRGB and straight alpha."""
    for offset in range(0, pixels.size, 16):
        given = load16(light, offset)
        linear = saturated(given / maximum(fourth(given), 1e-6))
        coded = where(linear < KNEE / SLOPE, linear * SLOPE, _polynomial(_ENCODING, sqrt(linear)))
        store(pixels, offset, where(_is_alpha(), saturated(given), coded) * 255 + 0.5)
