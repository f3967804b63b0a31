"""Times a sweep of 3 videos by 4 characters to GLB, from an empty store.

The baseline, timed in the same run, is the same 12 jobs as separate commands, each with an empty store of its own.
The videos are three parts of the sample, and the characters the three samples and the human mesh.
An untimed job with another store comes first, since the renderer is compiled once after it is installed.
"""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.timing import against_first, command, seconds
from vidanimator.formats.video.reader import probe_video, read_frames
from vidanimator.formats.video.writer import write_mp4
from vidanimator.model.human.body import load_human
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, sample_character

VIDEOS, WORKERS, SECONDS = 3, 2, 2.0
WARM_UP = ("video.end=0.5", "runner.workers=1", "artifacts=warm-up", "-o", "warm-up")


def write_inputs(folder: Path) -> tuple[list[Path], list[Path]]:
    sample, human = probe_video(SAMPLE_VIDEO), load_human()
    videos = [folder / f"part{number}.mp4" for number in range(VIDEOS)]
    for video, start in zip(videos, np.linspace(0, sample.duration - SECONDS, VIDEOS), strict=True):
        write_mp4(
            (np.array(image) for _, image in read_frames(SAMPLE_VIDEO, start, start + SECONDS)), sample.fps, video
        )
    trimesh.Trimesh(human.vertices, human.faces).export(folder / "human.obj")
    return videos, [*map(sample_character, SAMPLE_CHARACTERS), folder / "human.obj"]


def measure() -> str:
    def timed(*arguments: object) -> float:
        return seconds(lambda: command(folder, *arguments, "outputs=[glb]"))

    with tempfile.TemporaryDirectory() as name:
        videos, characters = write_inputs(folder := Path(name))
        (folder / "empty.yaml").write_text("version: 1\n")
        lists = [f"video={','.join(map(str, videos))}", f"character={','.join(map(str, characters))}"]
        timed("sweep", "empty.yaml", f"video={videos[0]}", f"character={characters[0]}", *WARM_UP)
        pairs = enumerate(itertools.product(videos, characters))
        separate = sum(timed("animate", *pair, f"artifacts=store{number}") for number, pair in pairs)
        rows = {
            "Baseline: 12 separate cold runs": separate,
            f"The sweep, with {WORKERS} workers": timed("sweep", "empty.yaml", *lists, f"runner.workers={WORKERS}"),
            "Its rerun": timed("sweep", "empty.yaml", *lists, "-o", "again"),
        }
    return against_first(rows)
