"""Brings HDR pictures, in BT.2100's HLG or PQ, to ordinary BT.709."""

from functools import cache

import numpy as np
from av.video.reformatter import ColorTrc
from jaxtyping import Float, UInt8
from PIL import Image, ImageFilter

HDR_TRANSFERS = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)
REFERENCE_WHITE = 203.0  # cd/m² of a white surface (BT.2408)
KNEE = 0.6  # the share of reference white above which light is compressed, so that highlights keep their detail
SDR_GAMMA = 2.4  # BT.1886
TABLE_SIDE = 52  # points, so that every fifth 8-bit value is exact
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])

Colours = Float[np.ndarray, "colours 3"]


def tone_map(pixels: UInt8[np.ndarray, "rows columns 4"], transfer: int) -> UInt8[np.ndarray, "rows columns 4"]:
    return _every_colour(transfer).take(pixels.view("<u4") & 0xFFFFFF).view(np.uint8)


@cache
def _every_colour(transfer: int) -> np.ndarray:
    """The mapped RGBA word for each RGB word. Looking pixels up is several times quicker than interpolating them."""
    colours = (np.arange(1 << 24, dtype="<u4") | 0xFF000000).view(np.uint8).reshape(4096, 4096, 4)
    return np.asarray(Image.fromarray(colours).filter(_table(transfer))).view("<u4").ravel()


def _table(transfer: int) -> ImageFilter.Color3DLUT:
    """FFmpeg's scaler can do this too, but takes seconds to build its table each time that a video is opened."""
    signal = np.indices([TABLE_SIDE] * 3).reshape(3, -1)[::-1].T / (TABLE_SIDE - 1)  # red changes fastest
    light = (_pq_light if transfer == ColorTrc.SMPTE2084 else _hlg_light)(signal) / REFERENCE_WHITE
    light = np.maximum(light @ _BT2020_TO_BT709.T, 0)
    # All three channels are scaled alike, which keeps hue and saturation.
    peak = np.maximum(light.max(axis=1, keepdims=True), KNEE)
    light *= (1 - (1 - KNEE) ** 2 / (peak + 1 - 2 * KNEE)) / peak
    return ImageFilter.Color3DLUT(TABLE_SIDE, (light ** (1 / SDR_GAMMA)).astype(np.float32))


def _pq_light(signal: Colours) -> Colours:
    """cd/m², by PQ's EOTF."""
    root = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)


def _hlg_light(signal: Colours) -> Colours:
    """cd/m² on a display of 1,000, by HLG's inverse OETF and its system gamma of 1.2.

    The gamma is applied to each channel, as in ordinary video. BT.2100 applies it to luminance, which looks paler.
    """
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return 1000 * scene**1.2
