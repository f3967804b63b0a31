"""Ten times the frames or the faces. Each job has a new process, in which a small job has paid for the start-up."""

import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor, wait
from pathlib import Path

import psutil

import vidanimator
from benchmarks import workload
from benchmarks.timing import seconds, table
from vidanimator.formats.bvh.writer import write_bvh
from vidanimator.formats.gltf.writer import write_mesh_glb
from vidanimator.sample_files import SAMPLE_VIDEO, sample_character

FACES = (15_000, 150_000, 1_500_000)
MEMORY_POLL = 0.02  # seconds


def measure() -> str:
    with tempfile.TemporaryDirectory() as name:
        write_bvh(workload.MOTION, motion := Path(name, "dance.bvh"))
        clips = {f"A clip of {n * workload.SECONDS} s": (workload.clip(n), workload.MASCOT) for n in (1, 10)}
        meshes = {}
        for faces in FACES:
            write_mesh_glb(workload.mascot(faces), file := Path(name, f"{faces}.glb"))
            meshes[f"{faces:,} faces, from a BVH file"] = motion, file
        rows = []
        for jobs in clips, meshes:
            before = None
            for work, files in jobs.items():
                took, peak = _in_new_process(*files)
                rows.append((work, f"{took:.1f}", f"{took / before:.1f}" if before else "", f"{peak / 1e9:.1f} GB"))
                before = took
    return table(("Work, to GLB", "Seconds", "Times the row above", "Peak memory"), rows)


def _in_new_process(source: Path, character: Path) -> tuple[float, int]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        job, peak = pool.submit(_animate, source, character), 0
        (worker,) = (psutil.Process(child.pid) for child in multiprocessing.active_children())
        while wait([job], MEMORY_POLL).not_done:
            peak = max(peak, worker.memory_info().rss)
        return job.result(), peak


def _animate(source: Path, character: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        settings = ["outputs=[glb]", f"artifacts={folder}/store"]
        vidanimator.animate(SAMPLE_VIDEO, sample_character("flower"), out=folder, overrides=[*settings, "video.end=1"])
        return seconds(lambda: vidanimator.animate(source, character, out=folder, overrides=settings))
