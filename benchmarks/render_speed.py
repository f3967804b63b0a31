"""Frames a second of the renderer, against OpenGL on llvmpipe with 4x MSAA: `python -m benchmarks.render_speed`.

Both film the same 720p clip of the same mesh in the same set, with shadows, and encode it with the same H.264 settings.
The baseline needs moderngl, and Mesa's EGL (on Debian: libegl1, libgl1 and libgl1-mesa-dri).
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import vidanimator
from benchmarks.render_opengl import opengl_pictures
from training.human.choreography import dance
from vidanimator.body.human import load_human
from vidanimator.character.animation import Animation
from vidanimator.character.mesh import Mesh
from vidanimator.character.upright import stand_upright
from vidanimator.formats.meshes import read_mesh
from vidanimator.formats.video_out import write_mp4
from vidanimator.render.movie import Film
from vidanimator.render.picture import Picture
from vidanimator.render.sets.building import BUILDERS
from vidanimator.render.settings import CameraSettings, RenderSettings, SceneSettings
from vidanimator.render.staging import stage
from vidanimator.rigging.predict import predict_rig
from vidanimator.transfer.geometric import transfer_motion

MASCOT = Path(vidanimator.__file__).with_name("samples") / "mascot.glb"
FPS = 30.0


def dancing_mascot() -> tuple[Mesh, Animation]:
    character = stand_upright(read_mesh(MASCOT), "y", "z")
    return character.mesh, transfer_motion(dance(load_human().joints, FPS), character, predict_rig(character))


def timed(pictures: Iterator[Picture], frames: int, path: Path) -> tuple[float, float]:
    """Frames a second, and CPU milliseconds a frame over all threads."""
    wall, cpu = time.perf_counter(), time.process_time()
    write_mp4(pictures, FPS, path)
    return frames / (time.perf_counter() - wall), 1000 * (time.process_time() - cpu) / frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=list(BUILDERS))
    parser.add_argument("--frames", type=int, default=90)
    parser.add_argument("--keep", type=Path, help="a folder for the videos, to see that both drew the same")
    options = parser.parse_args()
    mesh, animation = dancing_mascot()
    frames = np.arange(min(options.frames, animation.frames))
    print(f"{len(mesh.faces):,} faces, {len(frames)} frames. Building the set and compiling are left out of both.")
    print("| Scene | fps | CPU ms | llvmpipe fps | llvmpipe CPU ms | Speed ratio | CPU ratio |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for name in options.scenes:
            settings = RenderSettings(scene=SceneSettings(name), camera=CameraSettings("orbit"))
            film = Film(mesh, animation, settings)
            list(film.pictures(frames[:1]))
            fps, cpu = timed(film.pictures(frames), len(frames), folder / f"{name}.mp4")
            baseline = opengl_pictures(mesh, animation, stage(mesh, animation, settings), [0, *frames])
            next(baseline)
            their_fps, their_cpu = timed(baseline, len(frames), folder / f"{name}-llvmpipe.mp4")
            figures = f"{fps:.1f} | {cpu:.0f} | {their_fps:.1f} | {their_cpu:.0f}"
            print(f"| {name} | {figures} | {fps / their_fps:.2f} | {their_cpu / cpu:.2f} |", flush=True)


if __name__ == "__main__":
    main()
