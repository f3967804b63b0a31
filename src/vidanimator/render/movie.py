"""Renders an animation to a video file."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from vidanimator.formats.video.gif import write_gif
from vidanimator.formats.video.writer import MP4, WEBM, write_video
from vidanimator.model.animation import Animation
from vidanimator.model.mesh import Mesh
from vidanimator.render.camera import Camera
from vidanimator.render.picture import Painter, Picture
from vidanimator.render.settings import RenderSettings
from vidanimator.render.side_by_side import joined, source_panes, split_picture
from vidanimator.render.staging import stage
from vidanimator.reporting import SILENT, Reporter

MAX_THREADS = 8
FACES_IN_FLIGHT = 2_000_000  # over all the frames being drawn at once, which bounds memory
GIF_SIDE = 640  # pixels on the longer side, at most: a GIF is some twenty times the size of an MP4
GIF_FPS = 25.0  # at most; frames are skipped evenly
PALETTE_FRAMES = 8  # spread over the clip


def render_movie(
    mesh: Mesh,
    animation: Animation,
    path: Path,
    settings: RenderSettings,
    source: Path | None = None,
    reporter: Reporter = SILENT,
) -> None:
    """Write an MP4, a WebM or a GIF, by the suffix. `source` is the video that the animation came from."""
    frames = np.arange(animation.frames)
    if path.suffix == ".gif":
        scale, step = min(GIF_SIDE / max(settings.width, settings.height), 1), int(np.ceil(animation.fps / GIF_FPS))
        small = replace(settings, width=round(settings.width * scale), height=round(settings.height * scale))
        film = Film(mesh, animation, small, source, reporter)
        samples = list(film.pictures(frames[:: len(frames) // PALETTE_FRAMES + 1]))
        write_gif(film.pictures(frames[::step], reporter), animation.fps / step, path, samples)
    else:
        encoding = WEBM if path.suffix == ".webm" else MP4
        film = Film(mesh, animation, settings, source, reporter, alpha=encoding is WEBM)
        write_video(encoding, film.pictures(frames, reporter), animation.fps, path, source, animation.start, reporter)


class Film:
    """An animation, staged and ready to draw. Without `alpha`, a transparent scene shows its background colour."""

    def __init__(
        self,
        mesh: Mesh,
        animation: Animation,
        settings: RenderSettings,
        source: Path | None = None,
        reporter: Reporter = SILENT,
        *,
        alpha: bool = True,
        cameras: list[Camera] | None = None,
    ) -> None:
        reporter.progress(0, animation.frames)
        self._size = width, height = settings.width + settings.width % 2, settings.height + settings.height % 2
        self._beside = None
        if settings.side_by_side and source:
            pane, (width, height) = split_picture(self._size, source)
            self._beside = source, pane
        staging = stage(mesh, animation, replace(settings, width=width, height=height), reporter, cameras)
        scene = staging.scene if alpha else replace(staging.scene, look=replace(staging.scene.look, transparent=False))
        self._animation, self._cameras, self._painter = animation, staging.cameras, Painter(mesh, width, height, scene)
        self._weights, self._transforms = animation.skin.matrix()[self._painter.sources], animation.transforms()
        faces = len(mesh.faces) + (len(scene.props.faces) if scene.props else 0)
        self._threads = max(min(os.cpu_count() or 1, MAX_THREADS, FACES_IN_FLIGHT // faces), 1)

    def pictures(self, frames: np.ndarray, reporter: Reporter = SILENT) -> Iterator[Picture]:
        """The given frames, in rising order. Only a few are drawn ahead, so memory does not grow with the clip."""
        drawn = self._drawn(frames, reporter)
        if self._beside is None:
            return drawn
        source, pane = self._beside
        times = self._animation.start + frames / self._animation.fps
        return joined(source_panes(source, times, pane), drawn, self._size)

    def _drawn(self, frames: np.ndarray, reporter: Reporter) -> Iterator[Picture]:
        with ThreadPoolExecutor(self._threads) as pool:
            ahead: deque[Future[Picture]] = deque()
            for done in range(len(frames)):
                while len(ahead) <= self._threads and done + len(ahead) < len(frames):
                    ahead.append(pool.submit(self._draw, frames[done + len(ahead)]))
                yield ahead.popleft().result()
                reporter.progress(done + 1, len(frames))

    def _draw(self, frame: int) -> Picture:
        return self._painter.draw_posed(self._weights, self._transforms[frame], self._cameras[frame])
