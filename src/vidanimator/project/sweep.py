"""A sweep: one project for each combination of the swept values."""

import itertools
import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vidanimator.conf.schema import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.errors import InputError
from vidanimator.project import values
from vidanimator.project.compose import compose_project
from vidanimator.project.project_file import read_project_file, read_yaml
from vidanimator.project.runner import RUNNER_KEYS, Runner, read_runner
from vidanimator.project.settings import Settings, leaf_key, overridden, read_extended
from vidanimator.project.sweep_axes import MAX_JOBS, Axis, Choice, read_axes
from vidanimator.project.values import Raw

NAME_BYTES, WORD_LENGTH = 120, 24  # of a job's folder, and the characters of one value in it


@dataclass(frozen=True)
class Combination:
    name: str  # depends only on its own values, so that it stays when the sweep grows
    values: dict[str, str]  # by swept key
    project: Project | InputError  # the error, where these values do not go together


@dataclass(frozen=True)
class Sweep:
    keys: list[str]
    combinations: list[Combination]
    runner: Runner


def read_sweep(file: Path, overrides: Sequence[str], out: Path) -> Sweep:
    """`file` is a project file, with or without the keys `sweep`, `project` and `runner`."""
    raw = read_yaml(file, "give a project file or a sweep file, in YAML")
    own, settings = read_extended(raw, {"sweep": lambda part: part, "project": values.path, **RUNNER_KEYS})
    if "project" in own:
        settings = overridden(read_project_file(own["project"]), settings)
    runner, overrides = read_runner(own, overrides)
    typed = _distinct([axis for override in overrides for axis in read_axes(_pair(override), out)])
    written = _distinct(list(read_axes(own["sweep"], out))) if "sweep" in own else {}
    axes = list(({key: Axis(axis.key, axis.choices, True) for key, axis in written.items()} | typed).values())
    if (count := math.prod(len(axis.choices) for axis in axes)) > MAX_JOBS:
        raise InputError(f"The sweep has {count} jobs, and the limit is {MAX_JOBS}; split it, or try fewer values.")
    combinations = [
        _combine(settings, list(zip(axes, chosen, strict=True)), out)
        for chosen in itertools.product(*(axis.choices for axis in axes))
    ]
    faults = [each.project for each in combinations if isinstance(each.project, InputError)]
    if len(faults) == count:
        raise faults[0]
    return Sweep([axis.key for axis in axes if axis.swept], combinations, runner)


def _pair(override: str) -> Raw:
    key, equals, value = override.lstrip("+").partition("=")
    if not equals:
        raise InputError(f"{override!r} is not a setting; write KEY=A,B with no spaces, such as motion.fps=24,30.")
    return Raw("", {key: value}, Path.cwd())


def _distinct(axes: list[Axis]) -> dict[str, Axis]:
    found: dict[str, Axis] = {}
    for axis in axes:
        if found.setdefault(leaf_key(axis.key), axis) is not axis:
            raise InputError(f"{axis.key} is given twice; list its values once, as {axis.key}=A,B.")
    return found


def _combine(settings: Settings, chosen: list[tuple[Axis, Choice]], out: Path) -> Combination:
    swept = {axis.key: choice.value for axis, choice in chosen if axis.swept}
    words = [value.stem if isinstance(value, Path) else value for value in swept.values()]
    label = "-".join(re.sub(r"\W+", "_", word).strip("_")[:WORD_LENGTH] or "none" for word in words) or "job"
    mark = digest_json({leaf_key(key): _from(out, value) for key, value in swept.items()})[:6]
    name = f"{label.encode()[:NAME_BYTES].decode(errors='ignore')}-{mark}"
    shown = {key: _from(Path.cwd(), value) for key, value in swept.items()}
    changes = {key: value for _, choice in chosen for key, value in choice.settings.items()}
    try:
        return Combination(name, shown, compose_project(overridden(settings, changes)))
    except InputError as error:
        return Combination(name, shown, error)


def _from(folder: Path, value: str | Path) -> str:
    if isinstance(value, Path) and value.drive == folder.drive:
        return Path(os.path.relpath(value, folder)).as_posix()
    return str(value)
