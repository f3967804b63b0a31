"""A video frame as detection reads it: a small copy of the whole, and squares cut at any place and angle."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, UInt8

from vidanimator.model.compiling import compiled

LARGEST_FACTOR = 16  # of a reduction: the sum of so many squared bytes fits in 16 bits
_QUARTER = np.array([[0, -1], [1, 0]])


@dataclass(frozen=True)
class Frame:
    """Positions are pixels of the picture as it is shown. Only what is read gets turned, not the whole frame."""

    pixels: UInt8[np.ndarray, "rows columns 4"]  # RGB and a spare byte, contiguous
    quarters: int = 0  # counter-clockwise turns that show it upright

    @property
    def size(self) -> tuple[int, int]:
        rows, columns = self.pixels.shape[:2]
        return (rows, columns) if self.quarters % 2 else (columns, rows)

    def reduced(self, factor: int) -> UInt8[np.ndarray, "height width 3"]:
        """The mean of each block of `factor` by `factor` pixels."""
        rows, columns = self.pixels.shape[:2]
        return np.rot90(_reduce(self._words(), factor, 0, 0, columns // factor, rows // factor), self.quarters)[..., :3]

    def square(
        self, centre: Float[np.ndarray, "2"], sides: Float[np.ndarray, "2 2"], size: int
    ) -> Float[np.ndarray, "size size 3"]:
        """From 0 to 1, and black outside the frame. The rows of `sides` are the square's top edge and its left edge."""
        stored, turn = np.array(self.pixels.shape[1::-1]), np.linalg.matrix_power(_QUARTER, self.quarters % 4)
        centre, sides = turn @ (centre - np.divide(self.size, 2)) + stored / 2, sides @ turn.T
        corner, pixels = centre - sides.sum(axis=0) / 2, self.pixels
        # Bilinear sampling alone would alias where it shrinks by more than two.
        if (factor := min(max(int(np.hypot(*sides[0]) / size), 1), LARGEST_FACTOR)) > 1:
            reach = np.abs(sides).sum(axis=0) / 2 + factor
            least, most = np.clip([centre - reach, centre + reach], 0, stored).astype(int)
            corner, pixels = corner - least, _reduce(self._words(), factor, *least, *(most - least) // factor)
        return _sample(pixels, corner / factor, sides / (factor * size), size)

    def _words(self) -> np.ndarray:
        return self.pixels.view("<u4").reshape(self.pixels.shape[:2])


@compiled()
def _reduce(words: np.ndarray, factor: int, left: int, top: int, width: int, height: int) -> np.ndarray:
    """A pixel is one word. Its red and blue are summed side by side in another, and its green in a third."""
    reduced = np.zeros((height, width, 4), np.uint8)
    red_blue, green = np.empty(width * factor, np.uint32), np.empty(width * factor, np.uint32)
    share = np.float32(1 / factor**2)
    for row in range(height):
        red_blue[:], green[:] = 0, 0
        for line in range(top + row * factor, top + (row + 1) * factor):
            source = words[line, left : left + width * factor]
            for x in range(len(source)):
                red_blue[x] += source[x] & np.uint32(0xFF00FF)
                green[x] += (source[x] >> np.uint32(8)) & np.uint32(0xFF)
        for column in range(width):
            both = middle = 0
            for x in range(column * factor, (column + 1) * factor):
                both, middle = both + red_blue[np.uint32(x)], middle + green[np.uint32(x)]
            for channel, total in enumerate((both & 0xFFFF, middle, both >> 16)):
                reduced[row, column, channel] = np.float32(total) * share + np.float32(0.5)
    return reduced


@compiled(fastmath=True)
def _sample(pixels: np.ndarray, corner: np.ndarray, steps: np.ndarray, size: int) -> np.ndarray:
    height, width = pixels.shape[:2]
    square = np.zeros((size, size, 3), np.float32)
    for row in range(size):
        for column in range(size):
            x = corner[0] + (column + 0.5) * steps[0, 0] + (row + 0.5) * steps[1, 0]
            y = corner[1] + (column + 0.5) * steps[0, 1] + (row + 0.5) * steps[1, 1]
            if 0 <= x < width and 0 <= y < height:
                x, y = max(x - 0.5, 0.0), max(y - 0.5, 0.0)
                left, top = np.uint32(x), np.uint32(y)
                right, bottom = np.uint32(min(x + 1, width - 1)), np.uint32(min(y + 1, height - 1))
                across, down = x - left, y - top
                for channel in range(3):
                    upper = (1 - across) * pixels[top, left, channel] + across * pixels[top, right, channel]
                    lower = (1 - across) * pixels[bottom, left, channel] + across * pixels[bottom, right, channel]
                    square[row, column, channel] = (upper + down * (lower - upper)) * (1 / 255)
    return square
