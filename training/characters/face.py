"""A face's texture, painted in metres as seen from the front."""

import numpy as np
from PIL import Image, ImageColor

PIXELS = 512
INK = "#4a2430"


class Face:
    """A square canvas, `size` metres wide, around (0, `height`). Everything is painted on both sides alike."""

    def __init__(self, height: float, size: float, skin: str) -> None:
        self._height, self._size = height, size
        steps = ((np.arange(PIXELS) + 0.5) / PIXELS - 0.5) * size
        self.x, self.y = np.meshgrid(np.abs(steps), height - steps)
        self._pixels = np.tile(np.array(ImageColor.getrgb(skin), float), (PIXELS, PIXELS, 1))

    def project(self, points: np.ndarray) -> np.ndarray:
        """Each point's UV."""
        return np.c_[points[:, 0], self._height - points[:, 1]] / self._size + 0.5

    def oval(self, x: float, y: float, width: float, height: float) -> np.ndarray:
        """Roughly each pixel's distance from an ellipse with these half-axes."""
        return (np.hypot((self.x - x) / width, (self.y - y) / height) - 1) * min(width, height)

    def fill(self, distance: np.ndarray, colour: str, softness: float = 0.0) -> None:
        """Paint where `distance` is negative."""
        cover = np.clip(0.5 - distance / max(softness, 1.2 * self._size / PIXELS), 0, 1)[..., None]
        self._pixels += cover * (ImageColor.getrgb(colour) - self._pixels)

    def stroke(
        self, start: tuple[float, float], end: tuple[float, float], sag: float, width: float, ink: str = INK
    ) -> None:
        """A line with round ends, whose middle hangs by `sag`."""
        along = np.linspace(0, 1, 60)
        xs, ys = (np.interp(along, (0, 1), pair) for pair in zip(start, end, strict=True))
        points = zip(xs, ys - 4 * sag * along * (1 - along), strict=True)
        self.fill(np.min([np.hypot(self.x - x, self.y - y) for x, y in points], axis=0) - width / 2, ink)

    def grin(self, y: float, width: float, depth: float) -> None:
        """An open smile with a tongue. Its upper lip is at `y`, and its corners `width` to each side."""
        lift = 0.22 * width
        mouth = np.maximum(self.oval(0, y + lift, width, depth + lift), self.y - y - lift * (self.x / width) ** 2)
        self.fill(mouth - 0.004, INK)
        self.fill(mouth + 0.002, "#8c2740")
        self.fill(np.maximum(mouth + 0.002, self.oval(0, y - depth, 0.62 * width, 0.55 * depth)), "#ff8091")

    def blush(self, x: float, y: float, width: float, colour: str = "#ff8f96") -> None:
        self.fill(self.oval(x, y, width, 0.66 * width), colour, softness=0.3 * width)

    def image(self) -> Image.Image:
        return Image.fromarray(np.rint(self._pixels).astype(np.uint8))
