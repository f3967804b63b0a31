"""A video frame as detection reads it: a small copy of the whole, and squares cut at any place and angle."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np
from jaxtyping import Float, UInt8

MOST_SHRINKING = 1.7  # by bilinear sampling, which aliases from two. A square is cut from a copy halved till then
_QUARTER = np.array([[0, -1], [1, 0]])


@dataclass(frozen=True)
class Frame:
    """Positions are pixels of the picture as it is shown. Only what is read gets turned, not the whole frame."""

    pixels: UInt8[np.ndarray, "rows columns 4"]  # RGB and a spare byte
    quarters: int = 0  # counter-clockwise turns that show it upright
    _halves: dict[int, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        rows, columns = self.pixels.shape[:2]
        return (rows, columns) if self.quarters % 2 else (columns, rows)

    def reduced(self, factor: int) -> UInt8[np.ndarray, "height width 3"]:
        """The mean of each block of `factor` by `factor` pixels."""
        halvings = (factor & -factor).bit_length() - 1
        return np.rot90(shrunk(self._halved(halvings), factor >> halvings), self.quarters)[..., :3]

    def square(
        self, centre: Float[np.ndarray, "2"], sides: Float[np.ndarray, "2 2"], size: int
    ) -> Float[np.ndarray, "size size 3"]:
        """From 0 to 1, and black outside the frame. The rows of `sides` are the square's top edge and its left edge."""
        stored, turn = np.array(self.pixels.shape[1::-1]), np.linalg.matrix_power(_QUARTER, self.quarters % 4)
        centre, sides = turn @ (centre - np.divide(self.size, 2)) + stored / 2, sides @ turn.T
        shrinking = min(math.hypot(*sides[0]) / size, stored.min() / 2)
        halvings = math.ceil(math.log2(max(shrinking / MOST_SHRINKING, 1)))
        corner, steps = (centre - sides.sum(axis=0) / 2) / 2**halvings, sides / size / 2**halvings
        place = np.column_stack([*steps, corner + steps.sum(axis=0) / 2 - 0.5])  # OpenCV counts from pixels' centres
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(self._halved(halvings), place, (size, size), flags=flags)
        return cv2.cvtColor(square, cv2.COLOR_RGBA2RGB) * np.float32(1 / 255)

    def _halved(self, times: int) -> np.ndarray:
        if times and times not in self._halves:
            self._halves[times] = shrunk(self._halved(times - 1), 2)
        return self._halves[times] if times else self.pixels


def shrunk(pixels: np.ndarray, factor: int) -> np.ndarray:
    """The means of whole blocks. OpenCV is several times as quick at halving as at any other factor."""
    while factor > 1:
        step = factor if factor % 2 else 2
        (rows, columns), factor = (side // step for side in pixels.shape[:2]), factor // step
        pixels = cv2.resize(pixels[: rows * step, : columns * step], (columns, rows), interpolation=cv2.INTER_AREA)
    return pixels
