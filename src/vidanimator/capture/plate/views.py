"""The video's frames, each with who is where in it."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.capture.detect.frames import Frame
from vidanimator.capture.landmarks import FOCAL_LENGTH
from vidanimator.capture.people import People, Track
from vidanimator.capture.plate.alignment import View
from vidanimator.capture.plate.silhouettes import Points, Segmenter, Silhouette, covered
from vidanimator.model.kinematics import blend

SMALL = 480  # pixels on the longer side of a frame's small copy, at most
LONGEST_GAP = 0.6  # seconds for which someone who is lost is taken to be between where they were seen
AT_ENDS = 0.1  # and for which they are taken to stay, before and after
ELBOW_ROOM = 0.3  # of a performer's height: how far from them a character may reach
AHEAD = 0.04  # of that height, by which someone's feet are lower in the picture if they are nearer


@dataclass(frozen=True)
class Scenery:
    """One frame."""

    view: View
    hole: np.ndarray  # the performers, without whoever is in front of them
    passers: list[Silhouette]  # those who are, placed from 0 to 1 across the picture


class Viewer:
    def __init__(self, people: People, performers: list[int], model: Path) -> None:
        """`performers` are numbers among the tracks."""
        self._people, self._performers, self._segmenter = people, performers, Segmenter(model)

    def look(self, pixels: np.ndarray, time: float, needs_hole: bool = True) -> Scenery:
        """Performers who leave no hole stay in front of their characters."""
        height, width = pixels.shape[:2]
        frame, factor = Frame(pixels), math.ceil(max(width, height) / SMALL)
        if height % factor or width % factor:
            pixels = cv2.copyMakeBorder(pixels, 0, -height % factor, 0, -width % factor, cv2.BORDER_REPLICATE)
        size = pixels.shape[1] // factor, len(pixels) // factor
        found = {number: self._points(track, time) for number, track in enumerate(self._people.tracks)}
        seen = {number: points * width / self._people.width for number, points in found.items() if points is not None}
        chosen = [points for number, points in seen.items() if number in self._performers]
        everyone, hole, spared = np.zeros((3, *size[::-1]), np.uint8)
        passers = []
        for number, points in seen.items():
            near = [each for each in chosen if not needs_hole or _is_near(points, each)]
            is_performer = number in self._performers
            in_front = not needs_hole if is_performer else any(_is_ahead(points, each) for each in near)
            silhouette = self._segmenter.silhouette(frame, points) if in_front or is_performer else None
            everyone |= (mask := covered(points, silhouette, 1 / factor, size))
            hole |= mask * is_performer
            if silhouette and in_front:
                passers.append(Silhouette(silhouette.mask, silhouette.placing / [[width], [height]]))
                spared |= cv2.warpAffine(silhouette.mask.astype(np.uint8), silhouette.placing / factor, size)
        view = View(pixels, everyone, self._rays(time, width / factor, height / factor))
        return Scenery(view, hole & ~spared, passers)

    def _points(self, track: Track, time: float) -> Points | None:
        times = self._people.times[track.frames]
        after = int(np.searchsorted(times, time))
        gap = times[after] - times[after - 1] if 0 < after < len(times) else np.inf
        if gap > LONGEST_GAP:
            nearest = int(np.abs(times - time).argmin())
            return track.values[nearest, :, :2] if abs(times[nearest] - time) < AT_ENDS else None
        return blend(track.values[after - 1 : after + 1, :, :2], np.array([(time - times[after - 1]) / gap]))[0]

    def _rays(self, time: float, width: float, height: float) -> np.ndarray:
        camera = self._people.camera[np.abs(self._people.times - time).argmin()]
        focal, zoom = FOCAL_LENGTH * max(width, height), math.exp(camera[4])
        lens = np.array([[focal * zoom, 0, -width / 2], [0, -focal * zoom, -height / 2], [0, 0, -1]])
        return Rotation.from_quat(camera[:4]).as_matrix() @ np.linalg.inv(lens)


def _is_near(points: Points, performer: Points) -> bool:
    room = ELBOW_ROOM * np.ptp(performer, axis=0).max()
    return bool((points.min(0) < performer.max(0) + room).all() and (points.max(0) > performer.min(0) - room).all())


def _is_ahead(points: Points, performer: Points) -> bool:
    return bool(points[:, 1].max() > performer[:, 1].max() + AHEAD * np.ptp(performer, axis=0).max())
