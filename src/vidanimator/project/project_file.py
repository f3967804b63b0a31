"""Reading and writing a project file."""

import dataclasses
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from vidanimator.conf.schema import GROUPS, READERS, VERSION, Project
from vidanimator.errors import InputError
from vidanimator.project.compose import group_defaults
from vidanimator.project.patches import ListedPatch, patch_data
from vidanimator.project.settings import Settings, read_settings
from vidanimator.project.values import Raw

MAX_BYTES = 4 << 20


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as text for its key's reader, so that `note: no` and `time: 010` mean what they say."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping


def read_project_file(path: Path) -> Settings:
    return read_settings(read_yaml(path, "give a project file, in YAML, with the keys video and character"))


def read_yaml(path: Path, remedy: str) -> Raw:
    """A file's mapping, with every value as text."""
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}; {remedy}.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than a project may be ({MAX_BYTES >> 20} MB); {remedy}.")
    try:
        data = yaml.load(path.read_bytes(), _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "indent with spaces" if "'\\t'" in str(error.problem) else "correct it"
        if "double-quoted" in str(error.context):
            hint = "write a path with / or in single quotes"
        raise InputError(f"{path} is not valid YAML at line {line} ({error.problem}); {hint}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path} is not UTF-8 text; {remedy}, saved as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply; {remedy}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path} {'holds no keys' if data else 'is empty'}; {remedy}.")
    return Raw("", data, path.absolute().parent, str(path))


def project_text(project: Project, folder: Path) -> str:
    """The file that, saved in `folder`, reads back as `project`."""
    data = {"version": VERSION, **dataclasses.asdict(dataclasses.replace(project, patches=None))}
    for group in GROUPS:
        option = data[group]["option"]
        if data[group] == group_defaults(group, option):
            data[group] = option
    return _text(data, project.patches, folder)


def settings_text(settings: Settings, folder: Path) -> str:
    """The file that, saved in `folder`, reads back as `settings`: only what is set, be it half a project."""
    data: dict[str, Any] = {"version": VERSION}
    for key in filter(settings.__contains__, READERS):
        (section, _, name), value = key.partition("."), settings[key]
        (data.setdefault(section, {}) if name else data)[name or key] = value
    return _text(data, settings.get("patches") or (), folder)


def _text(data: dict[str, Any], listed: Iterable[ListedPatch], folder: Path) -> str:
    plain, patches = _plain(data, folder), _plain([patch_data(patch) for patch in listed], folder)
    lines = [f"{key}: {_one_line(value)}" for key, value in plain.items() if value != {}]
    return "\n".join([*lines, "patches:", *(f"  - {_one_line(patch)}" for patch in patches), ""])


def _one_line(value: Any) -> str:
    listed = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=float("inf"))
    return listed.strip()[1:-1]


def _plain(value: Any, folder: Path) -> Any:
    match value:
        case dict():
            return {key: _plain(item, folder) for key, item in value.items() if item is not None}
        case list() | tuple():
            return [_plain(item, folder) for item in value]
        case float() if value.is_integer():
            return int(value)
        case Path() if value.is_relative_to(folder.parent):  # likely to be moved or sent along with the folder
            relative = Path(os.path.relpath(value, folder)).as_posix()
            return f"./{relative}" if relative.startswith("~") or relative.lower() == "null" else relative
        case Path():
            return value.as_posix()
    return _plain(vars(value), folder) if dataclasses.is_dataclass(value) else value
