"""What a user set, as checked values by dotted key: from a project file, the command line or Python."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import GROUPS, IMPLIED, READERS, VERSION
from vidanimator.errors import InputError
from vidanimator.formats.mesh_files import MESH_SUFFIXES
from vidanimator.project import values
from vidanimator.project.patches import read_patches
from vidanimator.project.values import Raw, Reader

Settings = dict[str, Any]  # None asks for the default
Overrides = Iterable[str] | Mapping[str, Any]


def _version(raw: Raw) -> int:
    version = values.whole_number(1)(raw)
    if version > VERSION:
        raise raw.error(f"the project has version {version}, and this VidAnimator reads only {VERSION}; upgrade it")
    return version


_READERS: dict[str, Reader] = {"version": _version, **READERS, "patches": read_patches}
_SECTIONS = tuple(dict.fromkeys(key.partition(".")[0] for key in READERS if "." in key))
# A section that is given one value: `polish: none`, `video: dance.mp4`.
_SHORT = {key.partition(".")[0]: key for ending in (".path", ".option") for key in READERS if key.endswith(ending)}


def read_settings(raw: Raw) -> Settings:
    """Check the mapping in `raw`, whose keys may be nested or dotted."""
    settings: Settings = {}
    # The version comes first, since a newer project would otherwise be refused for its newer keys.
    for typed, value in sorted(raw.value.items(), key=lambda item: not values.match_name(item[0], ["version"])):
        for key, leaf in _leaves(raw.part(str(typed), value)):
            if key in settings:
                raise raw.error(f"{key} is given twice; keep one")
            settings[key] = None if leaf.is_null else _READERS[key](leaf)
    settings.pop("version", None)
    return settings


def _leaves(raw: Raw) -> Iterator[tuple[str, Raw]]:
    key = known_key(raw)
    if key not in _SECTIONS:
        yield key, raw.part(key, raw.value)
    elif isinstance(raw.value, Mapping):
        for name, value in raw.value.items():
            yield from _leaves(raw.part(f"{key}.{name}", value))
    elif key == "scene" and str(raw.value).lower().endswith(tuple(MESH_SUFFIXES)):
        yield "scene.path", raw
    elif key in GROUPS and raw.value != "":  # `polish: null` might mean none or the default, so it is refused
        yield _SHORT[key], raw.part(key, _READERS[_SHORT[key]](raw))
    elif key in _SHORT:
        yield _SHORT[key], raw
    elif not raw.is_null:
        raise raw.refuse(f"set its keys: {', '.join(name for name in READERS if name.startswith(key + '.'))}")


def known_key(raw: Raw) -> str:
    valid = [*_READERS, *_SECTIONS]
    if key := values.match_name(raw.key, valid):
        return key
    # The right word under the wrong section, or under none, is nearer than any misspelling.
    last = raw.key.rpartition(".")[2]
    misplaced = [key for key in _READERS if values.match_name(last, [key.rpartition(".")[2]])]
    nearest = values.nearest_name(raw.key, misplaced or valid)
    raise raw.error(f"there is no key {reprlib.repr(raw.key)}; the nearest valid key is {nearest}")


def leaf_key(key: str) -> str:
    """What one value under a known key sets: `polish` stands for `polish.option`."""
    return _SHORT.get(key, key)


def read_extended(raw: Raw, readers: Mapping[str, Reader]) -> tuple[dict, Settings]:
    """A mapping with keys of its own beside a project's: its own values, and the project's settings."""
    own: dict[str, Any] = {}
    rest: dict[str, Any] = {}
    for typed, value in raw.value.items():
        if values.match_name(typed, ["version"]):  # first, as in `read_settings`
            read_settings(raw.part("", {typed: value}))
        is_own = values.nearest_name(typed, [*readers, *_READERS, *_SECTIONS]) in readers
        (own if is_own else rest)[typed] = value
    found = values.record(raw.part(raw.key or "the file", own), readers)
    return found, read_settings(raw.part(raw.key, rest))


def read_overrides(overrides: Overrides) -> Settings:
    """Check `KEY=VALUE` strings, or a mapping. Their paths start from the working directory."""
    if isinstance(overrides, str):
        overrides = [overrides]
    pairs = overrides.items() if isinstance(overrides, Mapping) else map(_split, overrides)
    settings: Settings = {}
    for key, value in pairs:
        settings |= read_settings(Raw("", {key: value}, Path.cwd()))
    return settings


def _split(override: str) -> tuple[str, Any]:
    key, equals, value = override.lstrip("+").partition("=")
    if not equals:
        raise InputError(f"{override!r} is not a setting; write KEY=VALUE, such as motion.fps=24.")
    if not value.startswith(("[", "{")) or _READERS.get(values.match_name(key, _READERS) or "") is values.path:
        # Hydra's grammar would refuse a path with a comma, a bracket or an accent, and text needs no grammar.
        return key, value
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    try:
        parsed = OverridesParser.create().parse_override(f"value={value}")
    except HydraException:
        parsed = None
    if parsed is None or parsed.is_sweep_override():
        examples = "outputs=[glb,bvh] or patches=[{kind:pose,time:1,joint:Head,rotate:[0,20,0]}]"
        raise InputError(f"The value of {key} cannot be read; write it like {examples}.")
    return key, parsed.value()


def overridden(settings: Settings, overrides: Settings) -> Settings:
    """Choosing a group's option also drops the earlier switches of that group: `polish=none` turns all of it off."""
    chosen = tuple(f"{group}." for group in GROUPS if f"{group}.option" in overrides)
    chosen += tuple(option for key, (option, _) in IMPLIED.items() if key in overrides)
    if overrides.keys() & {"render.aspect", "render.size"}:
        chosen += ("render.width", "render.height")
    kept = {key: value for key, value in settings.items() if not key.startswith(chosen) or key == "capture.model_dir"}
    return kept | overrides
