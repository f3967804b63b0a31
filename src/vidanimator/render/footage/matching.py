"""Light and grain, taken from a picture, so that a character belongs in it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vidanimator.model.mesh import linear_to_srgb, srgb_to_linear
from vidanimator.render.camera import Camera
from vidanimator.render.looks import LOOKS, Light
from vidanimator.render.scene import Scene
from vidanimator.render.shading.environment import directions

LUMA = np.array([0.2126, 0.7152, 0.0722])
TINT = 0.4  # the share of the picture's own colour that its light is taken to have
WEAKEST = 0.64  # of the light's strongest channel, that its weakest keeps: a green wall is no green lamp
WHITE = 0.6  # the linear brightness of the highlights of a picture that is well exposed
DIMMEST = 0.22
SIDELIGHT = 2.5  # how far the key goes aside, for each unit by which that half of the picture is the brighter
MOST_BLACK, MOST_CAST, MOST_GRAIN = 40.0, 12.0, 8.0  # levels


@dataclass(frozen=True)
class Stock:
    """What the camera did to its picture, in levels from 0 to 255."""

    black: tuple[float, ...]  # the darkest RGB that it shows
    grain: float


def matching_scene(pictures: list[np.ndarray], camera: Camera) -> Scene:
    """For a few of the footage's frames, and the camera that it was filmed with."""
    small = np.mean([cv2.resize(each[..., :3], (48, 48), interpolation=cv2.INTER_AREA) for each in pictures], axis=0)
    colours = srgb_to_linear(small / 255) + 0.002
    light, look = colours @ LUMA, LOOKS["transparent"]
    exposure = float(np.clip(np.percentile(light, 92) / WHITE, DIMMEST, 1) ** 0.6)
    back = (camera.eye - camera.target) * (1, 0, 1) + (0, 0, 1e-6)
    back /= np.linalg.norm(back)
    axes = np.array([np.cross((0, 1, 0), back), (0, 1, 0), back])
    lean = SIDELIGHT * (light[:, 24:].mean() - light[:, :24].mean()) / light.mean()
    side = float(np.copysign(np.clip(abs(lean), 0.3, 0.7), lean))

    def placed(given: Light, towards: tuple[float, ...]) -> Light:
        return Light(tuple((towards @ axes).tolist()), _hue(colours, light**3), exposure * given.strength)

    front, rim = look.fills
    look = replace(
        look,
        key=placed(replace(look.key, strength=0.58), (side, 1.1, 0.6)),
        fills=(placed(front, (-side, 0, 0.8)), placed(replace(rim, strength=0.2), (-side, 0.5, -0.7))),
        sky=_hue(colours[:24], light[:24]),
        bounce=_hue(colours[32:], light[32:]),
        ambient=exposure * 0.46,
        shadow="#808080",
    )
    # The picture is wrapped round the front, and mirrored round the back.
    right, up, _ = axes @ directions().T
    rows, columns = (np.rint(23.5 + 23.5 * each).astype(int) for each in (-up, right))
    return Scene(look, surroundings=colours[rows, columns] + colours.mean())


def measure_stock(pictures: list[np.ndarray]) -> Stock:
    """Grain is what a Laplacian finds in the plainest half of a picture."""
    darkest = np.percentile([each[::7, ::7, :3] for each in pictures], 0.3, axis=(0, 1, 2))
    darkest = darkest.clip(max=darkest.min() + MOST_CAST)
    kernel = np.outer([1, -2, 1], [1, -2, 1]) / 6
    grain = [np.abs(cv2.filter2D(each[..., 1], cv2.CV_32F, kernel)[::3, ::3]) for each in pictures]
    plain = np.sqrt(np.mean(np.minimum(grain, 3 * np.median(grain) + 0.5) ** 2))
    return Stock(
        tuple((darkest * min(MOST_BLACK / max(darkest.max(), 1), 1) / 2).tolist()), min(float(plain), MOST_GRAIN)
    )


def _hue(colours: np.ndarray, weights: np.ndarray) -> str:
    mean = np.average(colours.reshape(-1, 3), axis=0, weights=weights.ravel()) ** TINT
    lack = 1 - mean / mean.max()
    lack *= (1 - WEAKEST) / max(lack.max(), 1 - WEAKEST)
    return "#" + bytes(np.rint(255 * linear_to_srgb(1 - lack)).astype(np.uint8)).hex()
