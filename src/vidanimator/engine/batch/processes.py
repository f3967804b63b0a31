"""Runs many jobs, side by side. The store's locks see that a stage which they share is computed once."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from vidanimator.engine.batch.jobs import WORKER_DIED, Job, Outcome, Runner, attempt, failure
from vidanimator.engine.batch.orphans import end_with

MOST_WORKERS = 4  # unless more are asked for: each holds the models in memory


def answer_stored(jobs: Sequence[Job], report: Callable[[Outcome], None]) -> list[Job]:
    """A job that is wholly stored, or is refused at sight, needs no worker. Returns the others, in a good order."""
    waiting = []
    for job in jobs:
        try:
            stored = job.is_stored()
        except Exception as error:
            report(failure(job.name, error))
            continue
        if stored:
            report(attempt(job.name, job.run))
        else:
            waiting.append(job)
    return _spread(waiting)


def count_workers(runner: Runner, jobs: Sequence[Job]) -> int:
    from joblib import cpu_count

    return min(runner.workers or min(cpu_count(), MOST_WORKERS), len(jobs))


def run_here(jobs: Sequence[Job], runner: Runner) -> Iterator[Outcome]:
    """On this machine, in joblib's processes."""
    if runner.workers == 1:
        return (attempt(job.name, job.run) for job in jobs)
    return _in_processes(jobs, count_workers(runner, jobs))


def _spread(jobs: list[Job]) -> list[Job]:
    """First the jobs that bring a new source and a new character, so that no worker waits for another's stage."""
    seen: set[object] = set()
    rank: Counter[str] = Counter()
    for novelty in 2, 1:
        for job in jobs:
            needs = set(job.needs)
            if len(needs - seen) >= novelty:
                seen |= needs
                rank[job.name] = -novelty
    return sorted(jobs, key=lambda job: rank[job.name])


def _in_processes(jobs: Sequence[Job], workers: int) -> Iterator[Outcome]:
    """A worker's death takes all of joblib's pool down, so the jobs then under way are tried again, one at a time."""
    from joblib import Parallel, delayed

    # joblib replaces a worker that has idled or grown, and loses nothing by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    waiting, under_way = iter(jobs), dict[str, Job]()

    def calls() -> Iterator[object]:
        for job in waiting:
            under_way[job.name] = job
            yield delayed(_attempt_for)(os.getpid(), job.name, job.run)

    while True:
        try:
            # With one job at a time, joblib would use this process.
            pool = Parallel(max(workers, 2), batch_size=1, pre_dispatch=workers, return_as="generator_unordered")
            for outcome in pool(calls()):
                del under_way[outcome.name]
                yield outcome
            return
        except BrokenProcessPool:
            for job in list(under_way.values()):
                try:
                    yield from Parallel(2)([delayed(_attempt_for)(os.getpid(), job.name, under_way.pop(job.name).run)])
                except BrokenProcessPool:
                    yield Outcome(job.name, WORKER_DIED)


def _attempt_for(parent: int, name: str, work: Callable[[], Any]) -> Outcome:
    if os.getppid() == parent:  # and not some server that joblib was told to use
        end_with(parent)
    return attempt(name, work)
