"""Lays a drawn character over a picture."""

from functools import cache

import cv2
import numpy as np

from vidanimator.model.footage import Plate
from vidanimator.render.footage.matching import Stock
from vidanimator.render.picture import Picture
from vidanimator.render.raster.kernel import kernel
from vidanimator.render.raster.lanes import floats, fourth, load4, maximum, minimum, mix, quad, store
from vidanimator.seed import SEED

NOISE_SIDE = 512  # a power of two
PASSER_EDGE = 0.9  # texels of a silhouette over which it fades


def lay_over(
    picture: Picture, drawn: Picture, left: int, top: int, stock: Stock, frame: int, hidden: np.ndarray
) -> None:
    """Both are RGBA, and `hidden` says from 0 to 255 how much of each of its pixels something covers."""
    across, down = np.random.default_rng(frame).integers(NOISE_SIDE, size=2).tolist()
    _blend(
        picture, drawn, hidden, left, top, np.array([*stock.black, 0], np.float32), stock.grain, _noise(), across, down
    )


def passers(plate: Plate | None, frame: int, size: tuple[int, int], left: int, top: int, drawn: Picture) -> np.ndarray:
    """`hidden` for the people who are in front in that frame of a plate of this size."""
    hidden = np.zeros(drawn.shape[:2], np.uint8)
    if plate:
        for person in range(*np.searchsorted(plate.frames, [frame, frame + 1])):
            mask = cv2.GaussianBlur(255 * np.unpackbits(plate.silhouettes[person], axis=1), (0, 0), PASSER_EDGE)
            placing = plate.placings[person] * np.array(size)[:, None] - [[0, 0, left + 0.5], [0, 0, top + 0.5]]
            hidden = np.maximum(hidden, cv2.warpAffine(mask, placing, hidden.shape[::-1]))
    return hidden


@cache
def _noise() -> np.ndarray:
    return np.random.default_rng(SEED).standard_normal((NOISE_SIDE, NOISE_SIDE), np.float32)


@kernel
def _blend(
    picture: np.ndarray,
    drawn: np.ndarray,
    hidden: np.ndarray,
    left: int,
    top: int,
    black: np.ndarray,
    grain: float,
    noise: np.ndarray,
    across: int,
    down: int,
) -> None:
    floor, is_colour = load4(black, 0), quad(1, 1, 1, 0)
    for y in range(drawn.shape[0]):
        for x in range(drawn.shape[1]):
            ours = floats(load4(drawn, 4 * (y * drawn.shape[1] + x)))
            if ours[3]:
                alpha = fourth(ours) * (1 / 255) * (1 - hidden[y, x] / 255)
                speck = grain * alpha * noise[(y + down) & (NOISE_SIDE - 1), (x + across) & (NOISE_SIDE - 1)]
                offset, ours = 4 * ((top + y) * picture.shape[1] + left + x), floor + ours * (1 - floor / 255) + speck
                mixed = mix(floats(load4(picture, offset)), ours, alpha * is_colour)
                store(picture, offset, minimum(maximum(mixed + 0.5, 0), 255))
