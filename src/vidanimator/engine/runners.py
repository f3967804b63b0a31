"""Runs many jobs, side by side. The store's locks see that a stage which they share is computed once."""

import importlib.util
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from vidanimator.errors import InputError
from vidanimator.flows.jobs import WORKER_DIED, Job, Outcome, attempt, failure
from vidanimator.project.runner import Runner

MOST_WORKERS = 4  # unless more are asked for: each holds the models in memory
WORKER_GROWTH = 2 << 30  # bytes after its first job, at which a worker is replaced


def run_jobs(jobs: Sequence[Job], runner: Runner, report: Callable[[Outcome], None]) -> dict[str, Outcome]:
    """Each job's outcome by its name. `report` hears of it as it ends."""
    outcomes: dict[str, Outcome] = {}

    def record(outcome: Outcome) -> None:
        outcomes[outcome.name] = outcome
        report(outcome)

    _dispatch(jobs, runner, record)
    return outcomes


def _dispatch(jobs: Sequence[Job], runner: Runner, report: Callable[[Outcome], None]) -> None:
    """A job that is wholly stored, or is refused at sight, needs no worker."""
    if runner.option == "dask" and not importlib.util.find_spec("prefect_dask"):
        raise InputError("runner=dask needs prefect-dask; install it with `pip install 'vidanimator[dask]'`.")
    waiting = []
    for job in jobs:
        try:
            stored = job.is_stored()
        except Exception as error:
            report(failure(job.name, error))
            continue
        if stored:
            report(attempt(job))
        else:
            waiting.append(job)
    if not waiting:
        return
    from joblib import cpu_count

    waiting = _spread(waiting)
    workers = min(runner.workers or min(cpu_count(), MOST_WORKERS), len(waiting))
    if runner.option == "dask":
        from vidanimator.engine.cluster import run_on_dask

        run_on_dask(waiting, runner.address, workers, report)
    else:
        for outcome in map(attempt, waiting) if runner.workers == 1 else _in_processes(waiting, workers):
            report(outcome)


def _spread(jobs: list[Job]) -> list[Job]:
    """First the jobs that bring a new source and a new character, so that no worker waits for another's stage."""
    seen: set[tuple[str, str]] = set()
    rank: Counter[str] = Counter()
    for novelty in 2, 1:
        for job in jobs:
            project = job.project
            needs = {("source", repr((project.video, project.capture))), ("character", repr(project.character))}
            if len(needs - seen) >= novelty:
                seen |= needs
                rank[job.name] = -novelty
    return sorted(jobs, key=lambda job: rank[job.name])


def _attempt_in_worker(job: Job) -> Outcome:
    """joblib replaces a worker that grows by 300 MB, as one does by loading a model, and it has no setting for that."""
    from joblib.externals.loky import process_executor

    process_executor._MAX_MEMORY_LEAK_SIZE = WORKER_GROWTH
    return attempt(job)


def _in_processes(jobs: list[Job], workers: int) -> Iterator[Outcome]:
    """A worker's death takes all of joblib's pool down, so the jobs then under way are tried again, one at a time."""
    from joblib import Parallel, delayed
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    # joblib replaces a worker that has idled or grown, and loses nothing by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    waiting, under_way = iter(jobs), dict[str, Job]()

    def calls() -> Iterator[object]:
        for job in waiting:
            under_way[job.name] = job
            yield delayed(_attempt_in_worker)(job)

    while True:
        try:
            # With one job at a time, joblib would use this process.
            pool = Parallel(max(workers, 2), batch_size=1, pre_dispatch=workers, return_as="generator_unordered")
            for outcome in pool(calls()):
                del under_way[outcome.name]
                yield outcome
            return
        except TerminatedWorkerError:
            for job in list(under_way.values()):
                try:
                    yield from Parallel(2)([delayed(attempt)(under_way.pop(job.name))])
                except TerminatedWorkerError:
                    yield Outcome(job.name, WORKER_DIED)
