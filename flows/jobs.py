"""One of the many runs of a sweep or a study. It can be sent to another process, and its failure is a result."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from vidanimator.conf.schema import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.lease import open_store
from vidanimator.errors import InputError
from vidanimator.flows.animate import animate_project
from vidanimator.flows.graph import build_graph, read_with
from vidanimator.flows.partial import complete, plan
from vidanimator.project import checks
from vidanimator.project.folder import write_files
from vidanimator.project.render_settings import render_settings
from vidanimator.tasks.execution import Watcher
from vidanimator.tasks.step import Step

POSTER_FILE = "poster.jpg"
WORKER_DIED = "The worker process died while it ran this job, perhaps for want of memory; try fewer runner.workers."


@dataclass(frozen=True)
class Outcome:
    name: str
    error: str = ""  # empty if the job finished
    seconds: float = 0.0
    cached: tuple[str, ...] = ()  # stages
    computed: tuple[str, ...] = ()
    quality: dict[str, float] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    files: dict[str, Path] = field(default_factory=dict)  # by format


class Job(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def project(self) -> Project:
        """Whose source, character and store the job uses."""

    def is_stored(self) -> bool:
        """Whether nothing is left to compute. Raises what can be refused without a worker."""

    def run(self) -> Outcome: ...


def attempt(job: Job) -> Outcome:
    start = time.perf_counter()
    try:
        return job.run()
    except Exception as error:
        return failure(job.name, error, time.perf_counter() - start)


def failure(name: str, error: BaseException, seconds: float = 0.0) -> Outcome:
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return Outcome(name, message, seconds)


def check_shared(*folders: Path) -> None:
    """That a worker sees folders which were made before the jobs were sent out."""
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"A worker does not see {folder}; use a folder that every machine mounts at that path.")


def describe_failures(outcomes: Sequence[Outcome]) -> str:
    """Nothing, if every job finished."""
    lines = [f"  {outcome.name}: {outcome.error}" for outcome in outcomes if outcome.error]
    heading = f"{len(lines)} of {len(outcomes)} jobs failed. Correct them and run again; the others are cached."
    return "\n".join([heading, *lines]) if lines else ""


@dataclass(frozen=True)
class Animate:
    """A project's run, into `folder`, with a picture for the gallery."""

    name: str
    project: Project
    folder: Path

    def is_stored(self) -> bool:
        checks.check_files(self.project)
        steps, poster = self._steps()
        with open_store(self.project.artifacts) as store:
            execution = plan([*steps, *poster], store, Watcher())
        return len(execution.entries) == len(execution.steps)

    def run(self) -> Outcome:
        start = time.perf_counter()
        check_shared(self.folder.parent, self.project.artifacts)
        result = animate_project(self.project, self.folder)
        files = result.outputs | self._deliver_poster()
        return Outcome(
            self.name,
            seconds=time.perf_counter() - start,
            cached=tuple(stage for stage, report in result.stages.items() if report.cached),
            computed=tuple(stage for stage, report in result.stages.items() if not report.cached),
            quality=json.loads(result.outputs["run"].read_bytes())["quality"],
            warnings=tuple(result.warnings),
            files=files,
        )

    def _steps(self) -> tuple[list[Step], list[Step]]:
        """The project's steps, and the poster's if there is a character to picture."""
        graph = build_graph(self.project)
        if graph.quality is None:
            return graph.steps, []
        shown = {name: graph.quality.arguments[name] for name in ("character", "animation")}
        scene = render_settings(self.project).scene
        return graph.steps, [
            Step("render", "poster", shown | {"scene": scene}, scene.path and read_with(scene.path), POSTER_FILE)
        ]

    def _deliver_poster(self) -> dict[str, Path]:
        if not (poster := self._steps()[1]):
            return {}
        with open_store(self.project.artifacts) as store:
            execution = plan(poster, store, Watcher())
            complete(execution, poster, store)
            with store.exclusive(digest_json(str(self.folder))):
                write_files(self.folder, {POSTER_FILE: execution.entries[poster[0]].folder / POSTER_FILE})
        return {"poster": self.folder / POSTER_FILE}
