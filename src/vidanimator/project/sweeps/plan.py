"""A sweep: one project for each combination of the swept values."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import readers
from vidanimator.conf.schema.patches import PatchConfig
from vidanimator.conf.schema.project import Project
from vidanimator.conf.schema.readers import Raw
from vidanimator.engine.batch.jobs import Runner
from vidanimator.engine.store.digests import digest_json
from vidanimator.errors import InputError
from vidanimator.project.compose import compose_project
from vidanimator.project.migration import keep_as_text
from vidanimator.project.output.paths import portable_path, without_folders
from vidanimator.project.project_file import ProjectFile, project_file, read_migrated, read_project_file, split_keys
from vidanimator.project.settings import Settings, leaf_key, overridden, read_settings
from vidanimator.project.sweeps.axes import MAX_JOBS, Axis, Choice, Places, read_axes
from vidanimator.project.sweeps.runner import RUNNER_KEYS, read_runner

_OWN_KEYS: dict[str, readers.Reader] = {"sweep": lambda part: part, "project": readers.path, **RUNNER_KEYS}
NAME_BYTES, WORD_LENGTH = 120, 24  # of a job's folder, and the characters of one value in it


@dataclass(frozen=True)
class Combination:
    name: str  # depends only on its own values, so that it stays when the sweep grows
    values: dict[str, str]  # by swept key
    project: Project | InputError  # the error, where these values do not go together
    folders: list[Path]  # of its files


@dataclass(frozen=True)
class Sweep:
    keys: list[str]
    combinations: list[Combination]
    runner: Runner
    read_from: list[Path]


def read_sweep(file: Path, overrides: Sequence[str], out: Path) -> Sweep:
    """`file` is a project file, with or without the keys `sweep`, `project` and `runner`."""
    own, rest = split_keys(read_migrated(file, "give a project file or a sweep file, in YAML", [*_OWN_KEYS]), _OWN_KEYS)
    if "project" not in own:
        return plan_sweep(project_file(rest, file.parent), {}, own, overrides, out)
    base = read_project_file(own["project"])
    return plan_sweep(base, read_settings(rest, base.home), own, overrides, out)


def plan_sweep(
    base: ProjectFile, settings: Settings, own: dict[str, Any], overrides: Sequence[str], out: Path
) -> Sweep:
    """`settings` hold for every job, and `own` are a sweep file's own keys."""
    (runner, overrides), places = read_runner(own, overrides), Places(base.home, out.resolve())
    typed = _distinct([axis for override in overrides for axis in read_axes(_pair(override), places)])
    written = _distinct(list(read_axes(own["sweep"], places))) if "sweep" in own else {}
    axes = list(({key: Axis(axis.key, axis.choices, True) for key, axis in written.items()} | typed).values())
    if (count := math.prod(len(axis.choices) for axis in axes)) > MAX_JOBS:
        raise InputError(f"The sweep has {count} jobs, and the limit is {MAX_JOBS}; split it, or try fewer values.")
    combinations = [
        _combine(base, settings, list(zip(axes, chosen, strict=True)), out)
        for chosen in itertools.product(*(axis.choices for axis in axes))
    ]
    faults = [each.project for each in combinations if isinstance(each.project, InputError)]
    if len(faults) == count:
        raise faults[0]
    return Sweep([axis.key for axis in axes if axis.swept], combinations, runner, base.paths)


def _pair(override: str) -> Raw:
    key, equals, value = override.partition("=")
    if not equals and not key.startswith("~"):
        raise InputError(f"{override!r} is not a setting; write KEY=A,B with no spaces, such as motion.fps=24,30.")
    keep_as_text(pair := {key: value})
    return Raw("", pair, Path.cwd())


def _distinct(axes: list[Axis]) -> dict[str, Axis]:
    found: dict[str, Axis] = {}
    for axis in axes:
        if found.setdefault(leaf_key(axis.key), axis) is not axis:
            raise InputError(f"{axis.key} is given twice; list its values once, as {axis.key}=A,B.")
    return found


def _combine(base: ProjectFile, settings: Settings, chosen: list[tuple[Axis, Choice]], out: Path) -> Combination:
    settings = overridden(settings, {key: value for _, choice in chosen for key, value in choice.settings.items()})
    folders = [path.parent for path in _paths([base.settings, settings])]
    swept = {
        axis.key: choice.value if isinstance(choice.value, Path) else without_folders(choice.value, folders)
        for axis, choice in chosen
        if axis.swept
    }
    words = [value.stem if isinstance(value, Path) else value for value in swept.values()]
    label = "-".join(re.sub(r"\W+", "_", word).strip("_")[:WORD_LENGTH] or "none" for word in words) or "job"
    mark = digest_json({leaf_key(axis.key): _from(out, choice.value) for axis, choice in chosen if axis.swept})[:6]
    name = f"{label.encode()[:NAME_BYTES].decode(errors='ignore')}-{mark}"
    shown = {key: _from(Path.cwd(), value) for key, value in swept.items()}
    try:
        return Combination(name, shown, compose_project(base, settings), folders)
    except InputError as error:
        return Combination(name, shown, error, folders)


def _paths(value: object) -> Iterator[Path]:
    match value:
        case Path():
            yield value
        case PatchConfig(vertices=Path() as selection):
            yield selection
        case dict() | list() | tuple():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _paths(item)


def _from(folder: Path, value: str | Path) -> str:
    return portable_path(value, folder) if isinstance(value, Path) else value
