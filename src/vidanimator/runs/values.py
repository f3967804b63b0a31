"""One branch of the graph, for a caller who wants its result in memory and no folder."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from vidanimator.conf.schema.project import Project
from vidanimator.engine.artifact import Outputs
from vidanimator.engine.run import Run
from vidanimator.engine.store.lease import open_store
from vidanimator.project import checks
from vidanimator.runs.flows import run_capture, run_rig


def load_clip(project: Project) -> Any:
    checks.check_source(project)
    return _load(project, run_capture, "clip")


def load_actor(project: Project) -> Any:
    checks.check_character(project)
    return _load(project, run_rig, "actor")


def _load(project: Project, flow: Callable[[Run, Project], Outputs], name: str) -> Any:
    checks.check_folder(project.artifacts, "artifacts=")
    with open_store(project.artifacts) as store:
        value = flow(run := Run(store), replace(project, outputs=()))[name].load()
    for warning in run.warnings:
        warnings.warn(warning, stacklevel=4)  # from the line that called the API
    return value
