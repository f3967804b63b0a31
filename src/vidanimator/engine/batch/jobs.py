"""One of the many runs of a sweep or a study. It can be sent to another process, and its failure is a result."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from vidanimator.errors import InputError

WORKER_DIED = "The worker process died while it ran this job, perhaps for want of memory; try fewer runner.workers."


@dataclass(frozen=True)
class Runner:
    option: str = "joblib"  # or dask
    workers: int | None = None  # by default one for each core, up to four
    address: str | None = None  # of a Dask scheduler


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
    def needs(self) -> tuple[Hashable, Hashable]:
        """Its source and its character, whose stages other jobs may share."""

    def is_stored(self) -> bool:
        """Whether nothing is left to compute. Raises what can be refused without a worker."""

    def run(self) -> Outcome: ...


def attempt(name: str, work: Callable[[], Outcome]) -> Outcome:
    start = time.perf_counter()
    try:
        return work()
    except Exception as error:
        return failure(name, error, time.perf_counter() - start)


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
