"""The sRGB curve, for four RGBA pixels at once. Polynomials stand in for its powers, to a twentieth of a level."""

import numpy as np

from vidanimator.model.mesh import linear_to_srgb, srgb_to_linear
from vidanimator.render.raster.kernel import inner, kernel
from vidanimator.render.raster.lanes import Block, load16, maximum, minimum, quad, shuffle, sqrt, store, tiled, where

KNEE, SLOPE = 0.04045, 12.92  # the coded value below which the curve is straight, and its slope there
_CODED = np.linspace(KNEE, 1, 256)
_LINEAR = srgb_to_linear(_CODED)
_DECODING = tuple(np.polyfit(_CODED, _LINEAR, 5, w=_CODED / _LINEAR).astype(np.float32))
_ENCODING = tuple(np.polyfit(_LINEAR**0.25, linear_to_srgb(_LINEAR), 5).astype(np.float32))  # of the fourth root

_alphas = shuffle(*(lane | 3 for lane in range(16)))


@inner
def _polynomial(terms: tuple[float, ...], x: Block) -> Block:
    return ((((terms[0] * x + terms[1]) * x + terms[2]) * x + terms[3]) * x + terms[4]) * x + terms[5]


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
        linear = minimum(maximum(given / maximum(_alphas(given), 1e-6), 0), 1)
        coded = where(linear < KNEE / SLOPE, linear * SLOPE, _polynomial(_ENCODING, sqrt(sqrt(linear))))
        store(pixels, offset, minimum(maximum(where(_is_alpha(), given, coded), 0), 1) * 255 + 0.5)
