"""Times a sweep of 3 videos by 4 characters to GLB, from an empty store: `python -m benchmarks.sweep_speed`.

The baseline, timed in the same run, is the same 12 jobs as separate commands, each with an empty store of its own.
The videos are three parts of the sample, and the characters the three samples and the human mesh.
An untimed job with another store comes first, since the renderer is compiled once after it is installed.
"""

import argparse
import csv
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh

from vidanimator.body.human import load_human
from vidanimator.formats.video_in import probe_video, read_frames
from vidanimator.formats.video_out import write_mp4
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, sample_character

VIDEOS, WORKERS = 3, 2
WARM_UP = ("video.end=0.5", "runner.workers=1", "artifacts=warm-up", "-o", "warm-up")


def write_inputs(folder: Path, seconds: float) -> tuple[list[Path], list[Path]]:
    sample, human = probe_video(SAMPLE_VIDEO), load_human()
    videos = [folder / f"part{number}.mp4" for number in range(VIDEOS)]
    for video, start in zip(videos, np.linspace(0, sample.duration - seconds, VIDEOS), strict=True):
        write_mp4(
            (np.array(image) for _, image in read_frames(SAMPLE_VIDEO, start, start + seconds)), sample.fps, video
        )
    trimesh.Trimesh(human.vertices, human.faces).export(folder / "human.obj")
    return videos, [*map(sample_character, SAMPLE_CHARACTERS), folder / "human.obj"]


def timed(folder: Path, *arguments: object) -> np.ndarray:
    """Seconds on the clock, and of CPU."""
    start, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "vidanimator", *map(str, arguments), "outputs=[glb]"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return np.array([time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2.0, help="the length of each video, less than 8")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        videos, characters = write_inputs(folder, parser.parse_args().seconds)
        axes = {"video": videos, "character": characters}
        (folder / "empty.yaml").write_text("version: 1\n")
        lists = [f"{key}={','.join(map(str, paths))}" for key, paths in axes.items()]
        timed(folder, "sweep", "empty.yaml", f"video={videos[0]}", f"character={characters[0]}", *WARM_UP)
        swept = timed(folder, "sweep", "empty.yaml", *lists, f"runner.workers={WORKERS}")
        rerun = timed(folder, "sweep", "empty.yaml", *lists, "-o", "again")
        computed = [
            row["computed"].split() for row in csv.DictReader((folder / "sweep/results.csv").read_text().splitlines())
        ]
        pairs = enumerate(itertools.product(videos, characters))
        separate = sum(
            (timed(folder, "animate", *pair, f"artifacts=store{number}") for number, pair in pairs), np.zeros(2)
        )
    print("| Work | Seconds | Of the baseline | CPU seconds | Of the baseline |\n| --- | --- | --- | --- | --- |")
    rows = {
        "Baseline: 12 separate cold runs": separate,
        f"The sweep, with {WORKERS} workers": swept,
        "Its rerun": rerun,
    }
    for work, (clock, cpu) in rows.items():
        print(f"| {work} | {clock:.1f} | {clock / separate[0]:.3f} | {cpu:.1f} | {cpu / separate[1]:.3f} |")
    captures, riggings = (sum(stage in stages for stages in computed) for stage in ("capture", "weights"))
    print(f"\nThe sweep computed {captures} captures and {riggings} riggings.")


if __name__ == "__main__":
    main()
