"""The flow that a schedule's deployment runs at each tick, in a process of its own."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from prefect import flow, get_run_logger
from prefect.states import Completed, Failed, State

from vidanimator.conf.schema.project import Project
from vidanimator.engine.batch.jobs import Outcome, describe_failures
from vidanimator.engine.prefect_internals import ignore_settings_files
from vidanimator.errors import InputError
from vidanimator.project.sweeps.plan import Sweep
from vidanimator.runs.project import animate_project
from vidanimator.runs.scheduled_work import SCHEDULE_FOLDER, read_work
from vidanimator.runs.study import build_study
from vidanimator.runs.sweep import run_sweep


def _say(message: str) -> None:
    print(f"{datetime.now():%Y-%m-%d %H:%M:%S}  {message}", flush=True)


def _crashed(flow: Any, flow_run: Any, state: State) -> None:
    _say(f"Crashed: {state.message}")


@flow(name="vidanimator", persist_result=False, on_crashed=[_crashed])
def rerun(file: str, out: str, settings: list[str], cwd: str) -> State:
    """Runs a project, sweep or study file as it is now. Only what has changed is computed."""
    ignore_settings_files()
    os.chdir(cwd)
    try:
        # The deployment allows one run at a time, but a run can outlive a schedule that was killed.
        with FileLock(Path(out, SCHEDULE_FOLDER, "run.lock")):
            state = _run(Path(file), Path(out), settings)
    except (InputError, OSError) as error:
        state = Failed(message=str(error))
    except Exception as error:
        _say(f"Failed: {type(error).__name__}: {error}")
        raise
    _say(f"{state.name}: {state.message}")
    return state


def _run(file: Path, out: Path, settings: list[str]) -> State:
    work, logger = read_work(file, settings, out), get_run_logger()

    def log(outcome: Outcome) -> None:
        if outcome.error:
            logger.error("%s failed: %s", outcome.name, outcome.error)
        elif outcome.computed:
            logger.info("%s computed %s", outcome.name, ", ".join(outcome.computed))
            for warning in outcome.warnings:
                logger.warning("%s: %s", outcome.name, warning)

    if isinstance(work, Sweep) and not work.keys and isinstance(project := work.combinations[0].project, Project):
        result = animate_project(project, out, read_from=work.read_from)
        stages = tuple(stage for stage, report in result.stages.items() if not report.cached)
        log(Outcome(file.name, computed=stages, warnings=tuple(result.warnings)))
        computed, total, noun = len(stages), len(result.stages), "stages"
    else:
        outcomes = run_sweep(work, out, log) if isinstance(work, Sweep) else build_study(work, out, log)
        if failures := describe_failures(outcomes):
            return Failed(message=failures)
        computed, total, noun = sum(bool(outcome.computed) for outcome in outcomes), len(outcomes), "jobs"
    return Completed(name="Completed" if computed else "Cached", message=f"computed {computed} of {total} {noun}")
