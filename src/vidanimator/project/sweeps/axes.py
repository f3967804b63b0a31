"""The values that a sweep tries for one key: Hydra's sweep grammar, and lists and globs of files."""

import csv
import glob
import itertools
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Transformer
from hydra.errors import HydraException

from vidanimator.conf.schema import readers
from vidanimator.conf.schema.groups import GROUPS
from vidanimator.conf.schema.project import READERS, SECTIONS
from vidanimator.conf.schema.readers import Raw
from vidanimator.conf.schema.spelling import match_name
from vidanimator.errors import InputError
from vidanimator.formats.mesh_files import MESH_SUFFIXES
from vidanimator.project.output.folder import OutputFolder
from vidanimator.project.overrides import read_override
from vidanimator.project.references import escape, referred_keys, unescape
from vidanimator.project.settings import IMPLIED, Settings, is_own_option, leaf_key
from vidanimator.render.settings import SCENES

MAX_JOBS = 5000
_SOURCES = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".gif", ".mpg", ".mpeg", ".mts", ".wmv", ".3gp", ".bvh")
_SUFFIXES = {"video.path": _SOURCES, "character.path": MESH_SUFFIXES, "scene.path": MESH_SUFFIXES}
_WRAPPED = re.compile(r"(?:choice|glob)\((.*)\)|\[(.*)\]")


class NothingMatches(InputError):
    """A glob finds no file, as yet."""


@dataclass(frozen=True)
class Choice:
    value: str | Path  # as it is shown
    settings: Settings


@dataclass(frozen=True)
class Axis:
    key: str
    choices: list[Choice]
    swept: bool  # false for one plain value. A glob is swept even while it matches one file


@dataclass(frozen=True)
class Places:
    home: Path  # of the project's own groups
    out: Path  # of the sweep's results


def read_axes(raw: Raw, places: Places) -> Iterator[Axis]:
    """From a mapping of keys, nested or dotted, to lists or to text in the command line's grammar."""
    if not isinstance(raw.value, Mapping):
        raise raw.refuse("give keys with lists of values, such as {polish: [default, none]}")
    for typed, value in raw.value.items():
        if isinstance(value, Mapping):
            yield from read_axes(raw.part(typed, {f"{typed}.{name}": each for name, each in value.items()}), places)
        else:
            name = typed.lstrip("+~")
            key = match_name(name, [*READERS, *SECTIONS]) or name
            yield _axis(raw.part(key, value), typed.removesuffix(name), places)


def _axis(raw: Raw, prefix: str, places: Places) -> Axis:
    listed: list[Any]
    if READERS.get(leaf_key(raw.key)) is readers.path and prefix != "~" and not list(referred_keys(raw.value)):
        names = raw.value if isinstance(raw.value, list) else _split_paths(raw.part(raw.key, unescape(raw.value)))
        names = [unescape(name) if isinstance(raw.value, list) and isinstance(name, str) else name for name in names]
        found = [_matches(raw.part(raw.key, name), places) for name in names]
        listed = [
            each
            for name, files in zip(names, found, strict=True)
            for each in ([escape(name) if isinstance(name, str) else name] if files is None else files)
        ]
        if names and not listed:
            wanted = " or ".join(map(str, names))
            raise NothingMatches(f"{raw.key} matches no file: nothing in {raw.folder} fits {wanted}; correct that.")
        swept = len(listed) > 1 or found != [None]
    else:
        listed = raw.value if isinstance(raw.value, list) else _parse(raw, places.home)
        swept = listed != [raw.value] and len(listed) > 1
    if not listed:
        raise raw.error(f"{raw.key} has no values to try; list some")
    choices: dict[str, Choice] = {}
    for value in listed:
        settings = read_override(raw.part(prefix + raw.key, {raw.key: value}), places.home)
        choices.setdefault(repr(settings), Choice(_shown(value, settings), settings))
    return Axis(raw.key, list(choices.values()), swept)


def _shown(typed: Any, settings: Settings) -> str | Path:
    value = next(iter(settings.values())) if len(settings) == 1 and not isinstance(typed, Mapping | list) else typed
    match value if isinstance(value, Path | str | float | int | tuple | None) else typed:
        case Path() | str() as text:
            return text
        case float() as number:
            return f"{number:.10g}"
        case other:
            return json.dumps(other, ensure_ascii=False, default=str).replace('"', "")


def _parse(raw: Raw, home: Path) -> list[Any]:
    try:
        parsed = OverridesParser.create().parse_override(f"value={raw.value}")
    except (HydraException, RecursionError):
        if raw.is_null or (raw.key == "scene" and not raw.value.endswith(")")):  # a set's path may be any text
            return _split_paths(raw)
        raise raw.refuse("write values like a,b or range(24,61,12), or lists like [glb],[glb,bvh]") from None
    if not parsed.is_sweep_override():
        return [parsed.value() if raw.value.startswith(("[", "{", "'", '"')) else raw.value]
    too_many = raw.refuse(f"a sweep may have {MAX_JOBS} jobs, so give fewer values")
    values: Any = parsed.value()
    if isinstance(values, Glob):
        return values.filter(_options(raw, home))
    if parsed.is_range_sweep() and not values.step:
        raise raw.refuse("a range's step cannot be 0")
    if parsed.is_range_sweep() and not (values.stop - values.start) / values.step <= MAX_JOBS:
        raise too_many  # before a shuffle writes it all out
    if parsed.is_interval_sweep():
        raise raw.refuse("a sweep tries every value, so write range(START,STOP,STEP) in place of an interval")
    listed = list(itertools.islice(parsed.sweep_iterator(Transformer.encode), MAX_JOBS + 1))
    if len(listed) > MAX_JOBS:
        raise too_many
    # `encode` writes lists and mappings back as text, and only Hydra's own reading of that is free of its types.
    parser = OverridesParser.create()
    return [parser.parse_override(f"value={each}").value() if isinstance(each, str) else each for each in listed]


def _options(raw: Raw, home: Path) -> list[str]:
    """Ours and the user's. One such as scene=custom cannot run without a further key."""
    group = raw.key.removesuffix(".option")
    ours = {*(GROUPS | {"scene": SCENES}).get(group, ())} - {option for _, option in IMPLIED.values()}
    if options := ours | {file.stem for file in home.glob("*/*.yaml") if is_own_option(home, group, file.stem)}:
        return sorted(options)
    raise raw.refuse(f"glob chooses among files, or among the options of {', '.join(GROUPS)} or scene")


def _split_paths(raw: Raw) -> list[str]:
    """Hydra's grammar refuses most real names. A name with a comma is whole if the file exists, or if it is quoted."""
    text = raw.value
    if os.path.lexists(raw.folder / text):
        return [text]
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2] or ""
    quote = "'" if re.search(r"(^|,)\s*'", text) else '"'
    return [
        name.strip() for row in csv.reader(text.splitlines(), quotechar=quote, skipinitialspace=True) for name in row
    ] or [""]


def _matches(raw: Raw, places: Places) -> list[Path] | None:
    """The files that a glob or a folder stands for, without earlier results. None for a plain path."""
    suffixes = _SUFFIXES.get(leaf_key(raw.key))
    if raw.is_null or not suffixes or is_own_option(places.home, raw.key, raw.value):
        return None
    place = readers.path(raw)
    if os.path.isdir(place):  # noqa: PTH112 (pathlib's raises on a name that is too long)
        is_sequence = suffixes is _SOURCES and any(file.suffix.lower() == ".obj" for file in place.iterdir())
        if is_sequence:
            return None
        found, suffix = [file for file in place.iterdir() if not file.name.startswith(".")], ""
    elif os.path.lexists(place) or not re.search(r"[*?[]", str(raw.value)):
        return None
    else:
        pattern = os.path.expanduser(str(raw.value).replace("\\", "/"))  # noqa: PTH111
        # Cameras write .MP4 and .MOV, so the ending is compared apart, in any letter case.
        suffix = ending[0].lower() if (ending := re.search(r"\.\w+$", pattern)) else ""
        names = glob.glob(pattern[: -len(suffix)] + ".*" if suffix else pattern, root_dir=raw.folder, recursive=True)  # noqa: PTH207
        found = [readers.path(raw.part(raw.key, name)) for name in names]
    kept = [file for file in found if file.suffix.lower() in ([suffix] if suffix else suffixes)]
    return sorted(file for file in kept if not _is_result(file, places.out, "**" in str(raw.value)))


def _is_result(file: Path, out: Path, is_search: bool) -> bool:
    """A glob may name another run's results on purpose. A search through all folders does not mean them."""
    if any(folder.suffix == ".entry" or folder.name == ".runs" for folder in file.parents):
        return True
    for place in file, file.parent:  # a frame of an OBJ sequence, too
        folder = OutputFolder(place.parent)
        if folder.path.parent == out and re.fullmatch(r".+-[0-9a-f]{6}", folder.path.name):  # a job's
            return True
        if (is_search or folder.path.is_relative_to(out)) and folder.is_result(place.name):
            return True
    return False
