"""Compiles the numba loops before their first use, by doing a little of each stage's work.

numba compiles one loop at a time in a process, so the stages get a process each.
"""

import os
import signal
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

from vidanimator.engine.batch.orphans import end_with
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, sample_character, stock_motion

if TYPE_CHECKING:
    from vidanimator.model.clip import Clip
    from vidanimator.model.performance import Performer

SECONDS = 0.4  # of the sample and of a stock motion


def rehearse() -> Iterator[str]:
    """Gives the name of each part as it is finished."""
    parts = _render, _rig, _capture, _flows, _polish  # the longest first
    workers = min(os.cpu_count() or 1, len(parts))
    with ProcessPoolExecutor(workers, get_context("spawn"), _stop_with, (os.getpid(),)) as pool:
        for job in as_completed([pool.submit(part) for part in parts]):
            yield job.result()


def _stop_with(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Ctrl-C would only move it on to the next part
    end_with(parent)


def _capture() -> str:
    from vidanimator.capture.detect.detector import detect_people, load_models
    from vidanimator.capture.motion import capture_motion

    capture_motion(detect_people(SAMPLE_VIDEO, 0, SECONDS, load_models(fast=True)).landmarks(0), 30)
    return "capture"


def _rig() -> str:
    from vidanimator.edits.patches import WeightPatch
    from vidanimator.edits.weights import apply_weight_patches
    from vidanimator.formats.meshes import read_mesh
    from vidanimator.rigging.automatic import rig_mesh

    character, rig = rig_mesh(read_mesh(sample_character(SAMPLE_CHARACTERS[0])), "auto", "auto")
    apply_weight_patches(character, rig, [WeightPatch(part="LeftForeArm", from_part="LeftHand")])
    return "rigging"


def _flows() -> str:
    """Python compiles a module as it first imports it, unless the installer has. uv has not."""
    from vidanimator.engine.importing import import_modules
    from vidanimator.engine.servers.connection import prefect_api

    os.environ.pop("PREFECT_API_URL", None)  # the user's own server has no part in this
    with tempfile.TemporaryDirectory() as folder, prefect_api(Path(folder)):
        import_modules(["vidanimator.project.load", "vidanimator.flows.animate", "prefect.flow_engine"])
    return "flows"


def _polish() -> str:
    from vidanimator.model.compiling import start_numba
    from vidanimator.polish.polishing import polish_clip
    from vidanimator.polish.quality import measure_quality

    start_numba()
    human, performer = _waving()
    measure_quality(human, polish_clip(human, performer.actor, performer.clips[0]).performers[0])
    return "polish"


def _render() -> str:
    from vidanimator.model.performance import Performance
    from vidanimator.render.movie import render_movie
    from vidanimator.render.settings import RenderSettings

    with tempfile.TemporaryDirectory() as folder:
        render_movie(Performance((_waving()[1],)), Path(folder, "film.mp4"), RenderSettings(160, 90))
    return "render"


def _waving() -> tuple["Clip", "Performer"]:
    from vidanimator.capture.resample import resample_motion
    from vidanimator.formats.bvh.clips import read_bvh
    from vidanimator.model.human.figure import human_performance

    human = resample_motion(read_bvh(stock_motion("wave")), 0, SECONDS, 30)
    return human, human_performance(human).performers[0]
