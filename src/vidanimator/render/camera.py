"""A pinhole camera, and a path for it that keeps a moving character in frame."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.ndimage import gaussian_filter1d, maximum_filter1d
from scipy.spatial.transform import Rotation

FIELD_OF_VIEW = 30.0  # degrees, from the top of the picture to the bottom
PITCH = 9.0  # degrees by which the camera looks down
FILL = 0.86  # the share of the picture's height or width that the character may reach
TRAVEL_SMOOTHING = 0.6  # seconds: the camera follows travel slower than this, and ignores sway
FRAMING_HOLD = 3.0  # seconds before and after a jump or a stretch for which the camera makes room

Points = Float[np.ndarray, "points 3"]


@dataclass(frozen=True)
class Camera:
    """Looks from `eye` at `target`, with Y up."""

    eye: Float[np.ndarray, "3"]
    target: Float[np.ndarray, "3"]
    field_of_view: float = FIELD_OF_VIEW

    def projection(self, width: int, height: int) -> Float[np.ndarray, "3 3"]:
        """Takes an offset from the eye to (x·depth, y·depth, depth), in pixels from the picture's top left corner."""
        forward = np.subtract(self.target, self.eye, dtype=float)
        forward /= np.linalg.norm(forward)
        right = np.cross(forward, (0, 1, 0)) if abs(forward[1]) < 1 else np.array([1.0, 0, 0])
        right /= np.linalg.norm(right)
        focal = self.focal_length(height)
        lens = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        return lens @ np.array([right, np.cross(forward, right), forward])

    def focal_length(self, height: int) -> float:
        """In pixels."""
        return height / 2 / np.tan(np.radians(self.field_of_view) / 2)


def follow(poses: Iterable[Points], fps: float, aspect: float, yaw: float = 0.0) -> list[Camera]:
    """A smooth camera for each pose that sees all of it, and the floor beneath. At no `yaw` it looks along -Z.

    With the view's direction fixed, each of its four sides is a plane that can only slide. Each slides along a smooth
    curve that stays outside the character, and the camera stands where they meet.
    """
    right, up, back = Rotation.from_euler("xy", [-PITCH, yaw], degrees=True).as_matrix().T
    rise = FILL * np.tan(np.radians(FIELD_OF_VIEW) / 2)
    run = rise * aspect
    outward = np.array([right + run * back, -right + run * back, up + rise * back, -up + rise * back])
    reaches, centres = [], []
    for points in poses:
        centre = (points.min(axis=0) + points.max(axis=0)) / 2 * (1, 0, 1)
        reaches.append(np.maximum((outward @ points.T).max(axis=1), outward @ centre))
        centres.append(centre)
    travel = gaussian_filter1d(np.array(centres), TRAVEL_SMOOTHING * fps, axis=0, mode="nearest")
    sides = _envelope(np.array(reaches) - travel @ outward.T, FRAMING_HOLD * fps)
    across, along = (sides[:, 0] - sides[:, 1]) / 2, (sides[:, 2] - sides[:, 3]) / 2
    distance = np.maximum((sides[:, 0] + sides[:, 1]) / (2 * run), (sides[:, 2] + sides[:, 3]) / (2 * rise))
    targets = travel + np.outer(across, right) + np.outer(along, up)
    return [Camera(target + far * back, target) for target, far in zip(targets, distance, strict=True)]


def frame_points(points: Points, aspect: float = 1.0, yaw: float = 0.0) -> Camera:
    """A camera that sees all the points. `yaw` is degrees around the character, from its front towards its left."""
    return follow([points], 1.0, aspect, yaw)[0]


def _envelope(values: np.ndarray, hold: float) -> np.ndarray:
    """A smooth curve that is never below `values`: the blur reaches no further than the maximum did."""
    radius = max(round(hold), 1)
    peaks = maximum_filter1d(values, 2 * radius + 1, axis=0, mode="nearest")
    return gaussian_filter1d(peaks, radius / 3, axis=0, mode="nearest", radius=radius)
