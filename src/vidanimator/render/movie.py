"""Renders an animation to a video file."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from vidanimator.character.animation import Animation, skin_points
from vidanimator.character.mesh import Mesh
from vidanimator.formats.video_out import write_mp4
from vidanimator.render.camera import follow
from vidanimator.render.picture import Painter, Picture
from vidanimator.render.settings import RenderSettings
from vidanimator.reporting import SILENT, Reporter

MAX_THREADS = 8
FACES_IN_FLIGHT = 2_000_000  # over all the frames being drawn at once, which bounds memory


def render_movie(
    mesh: Mesh,
    animation: Animation,
    path: Path,
    settings: RenderSettings,
    sound: Path | None = None,
    reporter: Reporter = SILENT,
) -> None:
    """Write an H.264 MP4, with the stretch of `sound` that the animation came from, if that file has any."""
    pictures = render_frames(mesh, animation, settings, reporter)
    write_mp4(pictures, animation.fps, path, sound, animation.start, reporter)


def render_frames(
    mesh: Mesh, animation: Animation, settings: RenderSettings, reporter: Reporter = SILENT
) -> Iterator[Picture]:
    """Each frame in turn. Only a few are drawn ahead, so memory does not grow with the clip."""
    width, height = settings.width + settings.width % 2, settings.height + settings.height % 2
    reporter.progress(0, animation.frames)
    painter = Painter(mesh, width, height)
    rest, weights, transforms = painter.mesh, animation.skin.matrix()[painter.sources], animation.transforms()
    cameras = follow((skin_points(rest.vertices, weights, pose) for pose in transforms), animation.fps, width / height)

    def draw(frame: int) -> Picture:
        assert rest.normals is not None
        normals = skin_points(rest.normals, weights, transforms[frame] * np.array([1, 1, 1, 0]))
        return painter.draw(skin_points(rest.vertices, weights, transforms[frame]), normals, cameras[frame])

    threads = max(min(os.cpu_count() or 1, MAX_THREADS, FACES_IN_FLIGHT // len(mesh.faces)), 1)
    with ThreadPoolExecutor(threads) as pool:
        ahead: deque[Future[Picture]] = deque()
        for frame in range(animation.frames):
            while len(ahead) <= threads and frame + len(ahead) < animation.frames:
                ahead.append(pool.submit(draw, frame + len(ahead)))
            yield ahead.popleft().result()
            reporter.progress(frame + 1, animation.frames)
