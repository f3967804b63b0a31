"""The ways to name a project: by its files, by a project file, or by a mapping of its keys."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from vidanimator.conf.schema import readers
from vidanimator.conf.schema.project import SECTIONS, Project
from vidanimator.conf.schema.readers import Raw
from vidanimator.project.compose import compose_project
from vidanimator.project.migration import file_version
from vidanimator.project.overrides import Overrides, plain_data, read_overrides
from vidanimator.project.project_file import ProjectFile, project_file, read_project_file
from vidanimator.project.references import first_name, referred_keys


def open_project(project: str | PathLike[str] | Mapping[str, Any]) -> ProjectFile:
    """A mapping holds what a file would. Its paths and its `defaults` start from the working directory."""
    if not isinstance(project, Mapping):
        return read_project_file(typed_path("the project file", project))
    data: Any = OmegaConf.to_container(project) if OmegaConf.is_config(project) else plain_data(project)
    if "defaults" not in data and any(first_name(key) not in {*data, *SECTIONS} for key in referred_keys(data)):
        data = plain_data(project)  # it is part of a larger config, to which it refers
    raw = Raw("", data, Path.cwd())
    file_version(raw)
    return project_file(raw, Path.cwd())


def keys_as_file(keys: Mapping[str, Any]) -> ProjectFile:
    """`keys` are read as overrides are, so their paths and notes are plain text."""
    return ProjectFile(Path.cwd(), read_overrides(keys))


def project_with(file: ProjectFile, overrides: Overrides = ()) -> Project:
    return compose_project(file, read_overrides(overrides, file.home))


def project_from_keys(keys: Mapping[str, Any], overrides: Overrides = ()) -> Project:
    return project_with(keys_as_file(keys), overrides)


def project_from_file(path: str | PathLike[str], overrides: Overrides = ()) -> Project:
    return project_with(open_project(path), overrides)


def typed_path(name: str, path: str | PathLike[str]) -> Path:
    """A path from the command line or from Python, read as a project's paths are."""
    return readers.path(Raw(name, path, Path.cwd()))
