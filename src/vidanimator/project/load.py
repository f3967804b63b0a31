"""The two ways to name a project: by its two files, or by its project file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import Project
from vidanimator.project import values
from vidanimator.project.compose import compose_project
from vidanimator.project.project_file import read_project_file
from vidanimator.project.settings import Overrides, overridden, read_overrides


def project_from_paths(
    source: str | PathLike[str],
    character: str | PathLike[str],
    patches: Sequence[Mapping[str, Any]] = (),
    overrides: Overrides = (),
) -> Project:
    settings = read_overrides({"video.path": source, "character.path": character, "patches": patches})
    return compose_project(overridden(settings, read_overrides(overrides)))


def project_from_file(file: str | PathLike[str], overrides: Overrides = ()) -> Project:
    settings = read_project_file(typed_path("the project file", file))
    return compose_project(overridden(settings, read_overrides(overrides)))


def typed_path(name: str, path: str | PathLike[str]) -> Path:
    """A path from the command line or from Python, read as a project's paths are."""
    return values.path(values.Raw(name, path, Path.cwd()))
