"""The speed of detect and capture: `python -m benchmarks.capture_speed [VIDEO]`, on an idle machine.

B is the time that the heavy landmark model alone takes on one thread, for every frame at 30 a second. It is measured
before and after each run. Models are loaded beforehand. With --repeat N, the clip is also run N times as long.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from training.human.sample_video import SAMPLE
from vidanimator.capture.detect import detect_people, load_models
from vidanimator.capture.fit import fit_motion
from vidanimator.capture.model_files import model_files
from vidanimator.capture.people import ranked
from vidanimator.formats.video_in import probe_video, read_frames
from vidanimator.formats.video_out import write_mp4

FPS = 30.0
TRIALS = 30  # runs of the heavy model in one measurement of B


def clocks() -> np.ndarray:
    """Wall seconds and CPU seconds."""
    return np.array([time.perf_counter(), time.process_time()])


def heavy_frame() -> np.ndarray:
    model = Interpreter(str(model_files(None)[-1]), num_threads=1)
    model.allocate_tensors()
    model.set_tensor(model.get_input_details()[0]["index"], np.full((1, 256, 256, 3), 0.5, np.float32))
    model.invoke()
    began = clocks()
    for _ in range(TRIALS):
        model.invoke()
    return (clocks() - began) / TRIALS


def run(video: Path, fast: bool) -> tuple[np.ndarray, np.ndarray, float]:
    """The clocks of detect and of capture, and the peak memory in MB."""
    models = load_models(fast=fast)
    began = clocks()
    people = detect_people(video, None, None, models)
    detected = clocks()
    fit_motion(ranked(people, video).landmarks(0), FPS)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return detected - began, clocks() - detected, peak


def report(name: str, video: Path, fast: bool) -> None:
    before = heavy_frame()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        detect, capture, peak = fresh.submit(run, video, fast).result()
    (wall, cpu), b = detect + capture, (before + heavy_frame()) / 2 * FPS * probe_video(video).duration
    print(
        f"{name}: wall {wall:.1f} s = {wall / b[0]:.2f} B; CPU {cpu:.1f} s = {cpu / b[1]:.2f} B "
        f"(detect {detect[1] / b[1]:.2f}, capture {capture[1] / b[1]:.2f}); "
        f"shared evenly by two cores, {(detect[1] / 2 + capture[1]) / b[1]:.2f} B; {peak:.0f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, nargs="?", default=SAMPLE)
    parser.add_argument("--repeat", type=int, default=1)
    parser.add_argument("--only", choices=("default", "fast"))
    options = parser.parse_args()
    for name in [options.only] if options.only else ["default", "fast"]:
        report(name, options.video, name == "fast")
        if options.repeat > 1:
            with tempfile.TemporaryDirectory() as folder:
                long = Path(folder) / "long.mp4"
                frames = (frame for _ in range(options.repeat) for frame in read_frames(options.video, 0, np.inf))
                write_mp4((np.array(picture) for _, picture in frames), probe_video(options.video).fps, long)
                report(f"{name}, {options.repeat} times as long", long, name == "fast")


if __name__ == "__main__":
    main()
