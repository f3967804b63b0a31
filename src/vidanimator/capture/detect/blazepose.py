"""Google's BlazePose (Apache-2.0) on LiteRT: a person detector, and a landmark model that looks at one crop."""

import functools
import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from jaxtyping import Float
from scipy.special import expit

from vidanimator.capture.detect.frames import Frame
from vidanimator.capture.detect.litert import load_model, run_model
from vidanimator.capture.detect.pruning import without_output
from vidanimator.capture.detect.quantising import quantised
from vidanimator.capture.landmarks import FACE_SHAPE, HANDS_SHAPE, TWIN, both

DETECTOR_SIZE = 224  # pixels
DETECTOR_GRIDS = ((28, 2), (14, 2), (7, 6))  # cells along a side, and anchors in each cell
LANDMARK_SIZE = 256  # pixels
SILHOUETTE = 2  # the landmark models' output that detection does not use. It is over a third of the quick one's time
CROP_MARGIN = 1.25  # the crop's side over the diameter of the circle round the person
HEATMAP_REACH = 3  # cells on each side of a landmark in which its heatmap refines it
LIKELY = 0.5  # the score from which a detection, a person's presence or a heatmap peak is believed

_LIMBS = both("ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")


@dataclass(frozen=True)
class Crop:
    """A square of the frame, in pixels, turned so that the person in it is upright."""

    centre: Float[np.ndarray, "2"]
    side: float
    roll: float = 0.0  # radians, clockwise

    @staticmethod
    def around(hips: Float[np.ndarray, "2"], crown: Float[np.ndarray, "2"]) -> "Crop":
        x, y = crown - hips
        return Crop(hips, max(2 * CROP_MARGIN * math.hypot(x, y), 1.0), math.atan2(x, -y))

    @property
    def axes(self) -> Float[np.ndarray, "2 2"]:
        """Rows: the crop's right and down in the frame."""
        cosine, sine = math.cos(self.roll), math.sin(self.roll)
        return np.array([[cosine, sine], [-sine, cosine]])

    def to_frame(self, points: Float[np.ndarray, "*batch 2"]) -> Float[np.ndarray, "*batch 2"]:
        """Pixels of the frame, from points that run 0 to 1 across the crop."""
        return self.centre + self.side * (points - 0.5) @ self.axes

    def cut(self, frame: Frame, size: int, mirrored: bool = False) -> Float[np.ndarray, "size size 3"]:
        return frame.square(self.centre, self.side * self.axes * [[-1 if mirrored else 1], [1]], size)


@dataclass(frozen=True)
class Sighting:
    """One person in one frame, in the units of `Landmarks`."""

    image: Float[np.ndarray, "33 2"]
    world: Float[np.ndarray, "33 3"]
    visibility: Float[np.ndarray, "33"]
    next_crop: Crop
    # From 0 to 1: how high the heatmaps peak. A crop that is upside down gives a person, but a vague one.
    sureness: float
    hands: Float[np.ndarray, "2 21 8"] = field(default_factory=lambda: np.zeros(HANDS_SHAPE))
    face: Float[np.ndarray, "points 4"] = field(default_factory=lambda: np.zeros(FACE_SHAPE))

    @property
    def facing(self) -> float:
        """How far the left shoulder is to the right of the other, in crops: negative for someone seen from behind."""
        left, right = self.image[both("shoulder")]
        return float((left - right) @ self.next_crop.axes[0] / self.next_crop.side)


class BlazePose:
    """For one thread at a time. If `fast`, the accurate landmark model is only for a second opinion."""

    def __init__(self, detector: Path, quick: Path, accurate: Path, fast: bool) -> None:
        self.fast, self._detector = fast, load_model(detector, DETECTOR_SIZE)
        self._landmarker = functools.cache(
            lambda small: load_model(quick if small else accurate, LANDMARK_SIZE, lightened)
        )
        self._landmarker(fast)
        self._anchors = np.concatenate(
            [
                np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
                for cells, count in DETECTOR_GRIDS
            ]
        )

    def find_people(self, frame: Frame, region: Crop) -> list[Crop]:
        """A crop for each person whose head shows in `region`."""
        boxes, logits = run_model(self._detector, 2 * region.cut(frame, DETECTOR_SIZE) - 1)
        scores = expit(logits[:, 0])
        likely = scores > LIKELY
        # Each row: the face's centre and size, then the hips, and a point above the head.
        boxes, scores = boxes[likely, :8].reshape(-1, 4, 2) / DETECTOR_SIZE, scores[likely]
        boxes[:, [0, 2, 3]] += self._anchors[likely, None]
        people = []
        while len(scores):
            best = boxes[scores.argmax()]
            same = np.linalg.norm(boxes[:, 0] - best[0], axis=1) <= np.abs(best[1]).max() / 2
            people.append(Crop.around(*region.to_frame(np.average(boxes[same, 2:], axis=0, weights=scores[same]))))
            boxes, scores = boxes[~same], scores[~same]
        return people

    def sight(self, frame: Frame, crop: Crop, mirrored: bool, quick: bool = False) -> Sighting | None:
        """The person in `crop`, if any. The model errs differently on the mirror image, which is undone here."""
        raw, presence, heatmaps, world = run_model(self._landmarker(quick), crop.cut(frame, LANDMARK_SIZE, mirrored))
        if presence[0] < LIKELY:
            return None
        raw, world = raw.reshape(-1, 5), world.reshape(-1, 3)[:33]
        points, visibility = _refine(raw[:, :2] / LANDMARK_SIZE, heatmaps), expit(raw[:33, 3])
        peaks = heatmaps.max(axis=0).max(axis=0)  # several times as quick as both axes at once
        sureness = float(expit(peaks[_LIMBS]) @ visibility[_LIMBS] / visibility[_LIMBS].sum())
        if mirrored:
            points[:, 0] = 1 - points[:, 0]
            points[:33], world, visibility = points[TWIN], world[TWIN] * [-1, 1, 1], visibility[TWIN]
        points = crop.to_frame(points)
        world = np.column_stack([world[:, :2] @ crop.axes, world[:, 2]]) * [1, -1, -1]
        return Sighting(points[:33], world, visibility, Crop.around(points[33], points[34]), sureness)


@functools.lru_cache(2)
def lightened(landmark_model: bytes) -> bytes:
    return quantised(without_output(landmark_model, SILHOUETTE))


def _refine(points: Float[np.ndarray, "39 2"], heatmaps: Float[np.ndarray, "64 64 39"]) -> Float[np.ndarray, "39 2"]:
    """Move each landmark to the centre of its heatmap's peak, where there is one close by."""
    cells = len(heatmaps)
    near = np.floor(points * cells).astype(int)[..., None] + np.arange(-HEATMAP_REACH, HEATMAP_REACH + 1)
    inside = (near >= 0) & (near < cells)
    columns, rows = near.clip(0, cells - 1).swapaxes(0, 1)
    heat = expit(heatmaps[rows[:, :, None], columns[:, None], np.arange(len(points))[:, None, None]])
    heat = heat * inside[:, 1, :, None] * inside[:, 0, None]
    moments = np.column_stack([np.einsum("prc,pc->p", heat, columns), np.einsum("prc,pr->p", heat, rows)])
    centres = moments / np.maximum(heat.sum(axis=(1, 2)), 1e-9)[:, None] / cells
    return np.where(heat.max(axis=(1, 2))[:, None] > LIKELY, centres, points)
