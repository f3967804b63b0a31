"""How the camera turns, from how the background moves.

Each frame is aligned with a recent key frame, tile by tile (Lucas and Kanade), and the tiles vote on one rotation.
People are masked, and tiles that disagree, such as captions and passing cars, are outvoted.
"""

import cv2
import numpy as np
from jaxtyping import Float, UInt8
from scipy import fft

from vidanimator.capture.detect.tiles import TILE, compare_tiles, tally_votes
from vidanimator.capture.landmarks import FOCAL_LENGTH

Boxes = Float[np.ndarray, "people 2 2"]  # least and most x and y, in pixels
Matrix = Float[np.ndarray, "3 3"]

BLUR = 1.0  # pixels
TEXTURE = 0.6  # grey levels a pixel: the slope at which a tile has half a vote
AGREEMENT = 0.2  # pixels within which a tile agrees with the rest
LEAST_VOTES = 8.0  # with fewer, the wall is blank or the scene was cut, and the camera is taken to stay as it was
SETTLED = 0.25  # pixels of correction below which another pass is needless
PASSES = 3
SIGHT = 2.0  # pixels that a tile can see: beyond, the whole picture's shift is found first
KEY_REACH = 12.0  # pixels moved, and
KEY_AGE = 1.0  # seconds, after which a frame becomes the key


class Background:
    """Follows small frames of one size. Axes are the camera's: right, up, back."""

    def __init__(self, width: int, height: int) -> None:
        self._focal = focal = FOCAL_LENGTH * max(width, height)
        self._size, self._tiles = (width, height), (height // TILE, width // TILE)
        self._lens = np.array([[focal, 0, -width / 2], [0, -focal, -height / 2], [0, 0, -1]])
        self._unlens, self._caution = np.linalg.inv(self._lens), 1e-3 * focal**2 * np.eye(4)
        self._centres = (np.indices(self._tiles)[::-1].reshape(2, -1).T + 0.5) * TILE
        x, y = ((self._centres - np.divide(self._size, 2)) / focal).T
        # How a tile moves with a turn about each axis, and with a zoom.
        self._slopes = focal * np.array([[x * y, -1 - x * x, y, x], [1 + y * y, -x * y, -x, y]]).transpose(2, 0, 1)
        self._slopes = np.ascontiguousarray(self._slopes * [-1, 1, 1, 1])
        self._window = np.outer(np.hanning(height), np.hanning(width)).astype(np.float32)
        self._key_time, self._key_turn, self._warp = -np.inf, np.eye(3), np.zeros(4)
        self._speed, self._votes = np.zeros(4), 0.0
        self._key: np.ndarray | None = None

    def follow(self, frame: UInt8[np.ndarray, "height width 3"], time: float, people: Boxes) -> tuple[Matrix, float]:
        """The rotation from this frame's axes to the first one's, and the background's growth since the last frame."""
        grey, before = cv2.cvtColor(frame.astype(np.float32), cv2.COLOR_RGB2GRAY), self._warp
        grey = cv2.GaussianBlur(grey, (7, 7), BLUR, borderType=cv2.BORDER_REFLECT)
        aligned = self._key is not None and self._align(grey, people)
        turn = self._key_turn @ cv2.Rodrigues(self._warp[:3])[0].T
        growth = float(self._warp[3] - before[3])
        if not aligned or time - self._key_time > KEY_AGE or self._focal * np.abs(self._warp).max() > KEY_REACH:
            self._key, self._key_time, self._key_turn, self._warp = grey, time, turn, np.zeros(4)
            self._key_clear = self._clear_of(people)
            slopes = np.stack([self._tiled(slope) for slope in np.gradient(grey)[::-1]], axis=1)
            self._gradients = slopes - slopes.mean(axis=-1, keepdims=True)  # blind to a change of exposure
            structure = (self._gradients @ self._gradients.swapaxes(1, 2)).astype(float)
            self._strength = np.trace(structure, axis1=1, axis2=2)
            self._firmness = structure / (self._strength + (TEXTURE * TILE) ** 2)[:, None, None]
            self._inverse = np.linalg.inv(structure + (0.02 * self._strength + 1e-3)[:, None, None] * np.eye(2))
        return turn, growth

    def _align(self, grey: np.ndarray, people: Boxes) -> bool:
        clear = self._key_clear & self._clear_of(people)
        guess = self._warp + self._speed
        warp, votes = self._refined(grey, guess, clear)
        if self._focal * np.abs(warp - guess).max() > SIGHT or votes < max(LEAST_VOTES, self._votes / 2):
            again = self._refined(grey, self._shifted(grey, people), clear)
            warp, votes = again if again[1] > votes else (warp, votes)
        warp = warp if votes >= LEAST_VOTES else self._warp
        self._warp, self._speed, self._votes = warp, warp - self._warp, votes
        return votes >= LEAST_VOTES

    def _shifted(self, grey: np.ndarray, people: Boxes) -> Float[np.ndarray, "4"]:
        """By phase correlation."""
        assert self._key is not None
        window = self._window.copy()
        for (left, top), (right, bottom) in people.clip(min=0).astype(int):
            window[top:bottom, left:right] = 0
        now, key = (fft.rfft2(np.add(*np.gradient(image)) * window) for image in (grey, self._key))
        product = now * key.conj()
        match = fft.irfft2(product / np.sqrt(np.abs(product) + 1e-6), grey.shape)
        half = np.array(grey.shape) // 2
        down, right = (np.unravel_index(match.argmax(), grey.shape) + half) % grey.shape - half
        return np.array([-down / self._focal, -right / self._focal, *self._warp[2:]])

    def _refined(self, grey: np.ndarray, warp: np.ndarray, clear: np.ndarray) -> tuple[np.ndarray, float]:
        assert self._key is not None
        for _ in range(PASSES):
            zoom = np.diag([1 + warp[3], 1 + warp[3], 1])
            homography = self._lens @ zoom @ cv2.Rodrigues(warp[:3])[0] @ self._unlens
            pulls, spreads, usable = compare_tiles(grey, self._key, self._gradients, homography, clear)
            flow, step = -np.einsum("tab,tb->ta", self._inverse, pulls), np.zeros(4)
            for tolerance in AGREEMENT * np.array([8, 3, 1, 1]):
                normal, right, weights = tally_votes(flow, self._slopes, self._firmness, usable, step, tolerance)
                step = cv2.solve(normal + self._caution, right[:, None])[1][:, 0]
            warp = warp + step
            if self._focal * np.abs(step).max() < SETTLED:
                break
        # Only a tile that looks as it did in the key frame vouches for the result.
        return warp, float((weights * (spreads < 1.5 * self._strength)) @ np.trace(self._firmness, axis1=1, axis2=2))

    def _tiled(self, image: np.ndarray) -> Float[np.ndarray, "tiles pixels"]:
        rows, columns = self._tiles
        tiles = image[: rows * TILE, : columns * TILE].reshape(rows, TILE, columns, TILE)
        return tiles.swapaxes(1, 2).reshape(rows * columns, TILE * TILE)

    def _clear_of(self, people: Boxes) -> np.ndarray:
        centres = self._centres[:, None]
        return ~((centres > people[:, 0] - TILE / 2) & (centres < people[:, 1] + TILE / 2)).all(axis=-1).any(axis=-1)
