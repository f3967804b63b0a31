"""A user's config file, checked: a project, or a file that its `defaults` list names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import readers
from vidanimator.conf.schema.project import READERS
from vidanimator.conf.schema.readers import Raw, Reader
from vidanimator.conf.schema.spelling import match_name, nearest_name
from vidanimator.project.migration import VERSION, file_version, migrate
from vidanimator.project.settings import CHOICE, Settings, is_own_option, leaf_key, likely_key, read_settings
from vidanimator.project.yaml_file import read_yaml

REMEDY = "give a project file, in YAML, with the keys video and character"
_NAME = re.compile(r"/?(?!hydra\b)[\w. -]+(/[\w. -]+)*")
_GROUP = re.compile(rf"((?:optional |override )*)({_NAME.pattern})")


@dataclass(frozen=True, eq=False)
class ProjectFile:
    home: Path  # the project's folder, where its groups are
    settings: Settings
    defaults: list[Any] = field(default_factory=list)  # the entries that name the user's own files
    path: Path | None = None
    included: dict[Path, "ProjectFile"] = field(default_factory=dict)  # as composing finds them

    @property
    def paths(self) -> list[Path]:
        return [*filter(None, [self.path]), *self.included]


def read_project_file(path: Path) -> ProjectFile:
    return project_file(read_migrated(path, REMEDY), path.parent)


def read_migrated(path: Path, remedy: str, own_keys: Sequence[str] = ()) -> Raw:
    """`own_keys` are those that this kind of file has beside a project's."""
    return migrated(*read_yaml(path, remedy), path, own_keys)


def migrated(data: dict[str, Any], comments: list[str], path: Path, own_keys: Sequence[str] = ()) -> Raw:
    raw = Raw("", data, path.absolute().parent, str(path))
    if file_version(raw, own_keys) < VERSION:
        migrate(raw, comments)
    return raw


def project_file(raw: Raw, home: Path, package: str = "") -> ProjectFile:
    """`package` is the section under which the file's keys lie."""
    own, rest = split_keys(raw, {"defaults": readers.items})
    chosen: Settings = {}
    entries = []
    for entry in own.get("defaults", []):
        is_sibling = package and re.fullmatch(r"(?!_self_)\w+", str(entry.value))  # another option of the file's group
        if (
            option := _built_in_option(entry.part("", {package: entry.value}) if is_sibling else entry, home)
        ) is not None:
            chosen |= option
        else:
            entries.append(_checked_entry(entry))
    settings = read_settings(raw.part("", {package: rest.value}) if package else rest, home)
    groups = [key for key in settings if key.startswith(CHOICE)]
    entries += [{f"/{key.removeprefix(CHOICE)}": settings.pop(key)} for key in groups]
    return ProjectFile(home, chosen | settings, entries, Path(raw.origin) if raw.origin else None)


def split_keys(raw: Raw, own_readers: Mapping[str, Reader]) -> tuple[dict[str, Any], Raw]:
    """Of a mapping with keys of its own beside a project's: its own values, and the rest."""

    def is_own(key: str) -> bool:
        return bool(match_name(key, own_readers) or (nearest_name(key, own_readers) and not likely_key(key)))

    own = {key: value for key, value in raw.value.items() if is_own(key)}
    rest = raw.part(raw.key, {key: value for key, value in raw.value.items() if key not in own})
    return readers.record(raw.part(raw.key or "the file", own), own_readers), rest


def _built_in_option(entry: Raw, home: Path) -> Settings | None:
    """`- polish: none` means what `polish: none` does."""
    if isinstance(entry.value, Mapping) and len(entry.value) == 1:
        [(key, option)] = entry.value.items()
        group = str(key).split(" ")[-1].removeprefix("/")
        if leaf_key(group).endswith(".option") and not is_own_option(home, group, option):
            return {leaf_key(group): READERS[leaf_key(group)](entry.part(group, option))}
    return None


def _checked_entry(entry: Raw) -> Any:
    """Hydra's own groups, which can name code, are out of a project's reach."""
    if isinstance(entry.value, str) and _NAME.fullmatch(entry.value):
        return entry.value
    if isinstance(entry.value, Mapping) and len(entry.value) == 1:
        [(key, option)] = entry.value.items()
        options = option if isinstance(option, list) else [] if entry.part("", option).is_null else [option]
        names = [str(key).split(" ")[-1], *map(str, options)]
        if _GROUP.fullmatch(str(key)) and all(map(_NAME.fullmatch, names)):
            return {key: option if options else None}
    raise entry.part("an entry of defaults", entry.value).refuse(
        "name a YAML file beside the project, as `base`, or a group and its option, as `look: neon`"
    )
