"""A work folder whose store is already warm, for tests of whole runs.

Starting Prefect and torch takes seconds, so most runs are made in this process, and only those that need one get a
process of their own. Both kinds write to one log of real calls.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vidanimator
from tests.flows import probe
from vidanimator.formats.bvh.writer import write_bvh
from vidanimator.model.human.body import load_human
from vidanimator.model.human.clips import human_clip
from vidanimator.model.human.joints import INDEX

probe.install()

DEADLINE = 240  # seconds, so that a hang fails
DEFAULTS = ("character.up=y", "character.forward=z", "outputs=[glb,bvh]")


class Bench:
    def __init__(self, folder):
        self.folder, self.out, self.store = folder, folder / "out", folder / "artifacts"
        self.log, self._read = folder / "calls.log", 0
        self.log.write_text("")
        self.processes = []

    def animate(self, *overrides, source="wave.bvh", character="human.obj", **keywords):
        return vidanimator.animate(source, character, overrides=[*DEFAULTS, *overrides], **keywords)

    def start(self, *overrides, source="wave.bvh", character="human.obj", **keywords):
        return self.start_command("animate", source, character, *DEFAULTS, *overrides, **keywords)

    def start_command(self, *arguments, environment=None, **keywords):
        command = [sys.executable, probe.__file__, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        self.processes.append(subprocess.Popen(command, env=os.environ | (environment or {}), **pipes, **keywords))
        return self.processes[-1]

    def finish(self, process):
        stdout, stderr = process.communicate(timeout=DEADLINE)
        self.processes.remove(process)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def hold(self, function):
        """The environment in which `function` hangs until `release`."""
        (self.folder / function).touch()
        return {"PROBE_HOLD": str(self.folder / function)}

    def release(self, function):
        (self.folder / function).unlink()

    def wait_until(self, condition):
        deadline = time.monotonic() + DEADLINE
        while not condition():
            assert time.monotonic() < deadline
            assert all(process.poll() is None for process in self.processes), self.processes[-1].communicate()
            time.sleep(0.02)

    def wait_for_call(self, function):
        self.wait_until(lambda: function in self.log.read_text().split()[self._read :])

    def calls(self):
        """The tasks that have run since this was last asked, sorted."""
        lines = self.log.read_text().split()
        new, self._read = lines[self._read :], len(lines)
        return sorted(line for line in new if ":" not in line)

    def noted(self, kind):
        """The modules that processes loaded, or the hosts that they used."""
        return {line.partition(":")[2] for line in self.log.read_text().split() if line.startswith(f"{kind}:")}

    def computed(self, out="out"):
        stages = json.loads((self.folder / out / "run.json").read_text())["stages"]
        return {stage for stage, report in stages.items() if not report["cached"]}

    def results(self):
        return {file.name: file.read_bytes() for file in self.out.glob("[!.]*") if file.is_file()}


def write_wave(path, degrees=60):
    """One second of the left arm going down and up."""
    rest, rotations = load_human().joints, np.tile([0.0, 0, 0, 1], (31, 22, 1))
    angles = -degrees * np.sin(np.linspace(0, np.pi, 31))
    rotations[:, INDEX["LeftArm"]] = Rotation.from_euler("z", angles[:, None], degrees=True).as_quat()
    write_bvh(human_clip(30.0, rest, np.tile(rest[0], (31, 1)), rotations), path)


def write_human(path, stretch=(1, 1, 1)):
    human = load_human()
    lines = ["mtllib skin.mtl", "usemtl skin"]
    lines += [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in human.vertices * stretch]
    path.write_text("\n".join(lines + [f"f {a} {b} {c}" for a, b, c in human.faces + 1]))


def enter(folder, patch):
    patch.chdir(folder)
    patch.setenv("PROBE_LOG", str(folder / "calls.log"))
    patch.delenv("PREFECT_API_URL", raising=False)
    return Bench(folder)


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """The folder of one run from an empty store, the calls that it made, and a copy of that folder."""
    (folder := tmp_path_factory.mktemp("first") / "work").mkdir()
    write_wave(folder / "wave.bvh")
    write_wave(folder / "shrug.bvh", degrees=20)
    write_human(folder / "human.obj")
    write_human(folder / "stout.obj", stretch=(1, 0.8, 1.5))
    (folder / "skin.mtl").write_text("newmtl skin\nKd 0.8 0.6 0.5\n")
    shutil.copy(Path(vidanimator.__file__).parent / "samples" / "dance.mp4", folder)
    with pytest.MonkeyPatch.context() as patch:
        bench = enter(folder, patch)
        bench.animate()
    return folder, bench.calls(), shutil.copytree(folder, folder.with_name("copy"))


@pytest.fixture
def bench(first_run, monkeypatch):
    """Always in one place, since the store knows a mesh's side files by where the mesh lies."""
    shutil.rmtree(first_run[0])
    bench = enter(shutil.copytree(first_run[2], first_run[0]), monkeypatch)
    yield bench
    for process in bench.processes:
        process.kill()
        process.communicate()
