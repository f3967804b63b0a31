"""Frames a second of the renderer, against OpenGL on llvmpipe with 4x MSAA.

Both film the same 720p clip of the same mesh in the same set, with shadows, and encode it with the same H.264 settings.
The baseline needs moderngl, and Mesa's EGL (on Debian: libegl1, libgl1 and libgl1-mesa-dri).
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import workload
from benchmarks.render_opengl import opengl_pictures
from benchmarks.timing import seconds, table
from vidanimator.formats.video.writer import write_mp4
from vidanimator.model.performance import Performance
from vidanimator.render.movie import Film
from vidanimator.render.picture import Picture
from vidanimator.render.sets.building import BUILDERS
from vidanimator.render.settings import CameraSettings, RenderSettings, SceneSettings
from vidanimator.render.staging import stage
from vidanimator.rigging.predict import predict_rig
from vidanimator.rigging.skinning import build_actor
from vidanimator.rigging.upright import stand_upright
from vidanimator.transfer.geometric import transfer_motion

FRAMES = np.arange(90)


def measure() -> str:
    character, rows = stand_upright(workload.mascot(), "y", "z"), []
    actor = build_actor(character, predict_rig(character))
    performance = Performance.solo(actor, transfer_motion(workload.MOTION, actor))
    for name in BUILDERS:
        settings = RenderSettings(scene=SceneSettings(name), camera=CameraSettings("orbit"))
        film = Film(performance, settings)
        list(film.pictures(FRAMES[:1]))
        ours = _frames_a_second(film.pictures(FRAMES))
        next(baseline := opengl_pictures(performance, stage(performance, settings), [0, *FRAMES]))
        theirs = _frames_a_second(baseline)
        rows.append((f"`{name}`", f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.1f}"))
    return table(("Scene", "Frames a second", "llvmpipe's", "Ratio"), rows)


def _frames_a_second(pictures: Iterator[Picture]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return len(FRAMES) / seconds(lambda: write_mp4(pictures, workload.FPS, Path(folder, "film.mp4")))
