"""Whole runs, as a user starts them, each against B as it is just before and after."""

import itertools
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import workload
from benchmarks.baseline import HEADS, Trial, beside_baseline, summary
from benchmarks.timing import COMMAND, command, table
from tests.server.serving import Client
from vidanimator.sample_files import SAMPLE_VIDEO

REPEATS = 3


def measure() -> str:
    with tempfile.TemporaryDirectory() as name:
        folder, numbers = Path(name).resolve(), itertools.count()

        def animate(store: object, *settings: str) -> None:
            arguments = workload.clip(), workload.MASCOT, "outputs=[glb]", f"artifacts={store}"
            command(folder, "animate", *arguments, *settings)

        def patch() -> str:
            return f"patches=[{{kind:pose,time:3,joint:LeftArm,rotate:[0,0,{next(numbers)}]}}]"

        animate("kept")  # which also compiles what the first run after an install does
        trials: dict[str, Callable[[], Trial]] = {
            "To GLB, in a new process with an empty store": lambda: beside_baseline(partial(animate, next(numbers))),
            "The same with `capture=fast`": lambda: beside_baseline(partial(animate, next(numbers), "capture=fast")),
            "With `capture=fast`, in the running studio": lambda: _in_studio(folder / f"studio{next(numbers)}"),
            "One new pose patch, to GLB": lambda: beside_baseline(partial(animate, "kept", patch())),
            "An unchanged rerun": lambda: beside_baseline(partial(animate, "kept")),
            "`--help`": lambda: beside_baseline(partial(command, folder, "--help")),
        }
        taken = np.array([[trial() for trial in trials.values()] for _ in range(REPEATS)])
    rows = [(work, *summary(each)) for work, each in zip(trials, taken.swapaxes(0, 1), strict=True)]
    return table(("Work", *HEADS), rows)


def _in_studio(folder: Path) -> Trial:
    """From the first byte of the uploads to the last of the GLB, in a studio that has animated other files."""

    def animate(video: Path, character: Path) -> None:
        for slot, file in ("video", video), ("character", character):
            client.upload(slot, file.name, file.read_bytes()).raise_for_status()
        state = client.until(lambda state: "glb" in state["results"], client.post("jobs/export-glb/start"))
        client.http.get(f"downloads/glb/{state['results']['glb']}").raise_for_status()

    folder.mkdir()
    (folder / "project.yaml").write_text("capture: fast\n")
    with _studio(folder) as client:
        animate(SAMPLE_VIDEO, workload.MASCOT.with_stem("dinosaur"))
        return beside_baseline(partial(animate, workload.clip(), workload.MASCOT))


@contextmanager
def _studio(folder: Path) -> Iterator[Client]:
    arguments = [*COMMAND, "studio", "project.yaml", "--port", "0", "--no-browser"]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            client = Client(process.stdout.readline().split()[-1], folder / "project.yaml")
            with client.http:
                yield client
        finally:
            process.kill()
