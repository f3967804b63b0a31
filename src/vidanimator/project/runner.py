"""Where the jobs of a sweep or a study run: the group `runner`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidanimator.errors import InputError
from vidanimator.project import values
from vidanimator.project.compose import group_defaults
from vidanimator.project.values import Raw, Reader

_READERS: dict[str, Reader] = {
    "option": values.one_of("joblib", "dask"),
    "workers": values.whole_number(1, 256),
    "address": values.text,
}
RUNNER_KEYS: dict[str, Reader] = {
    "runner": lambda raw: values.record(
        raw.part("runner", raw.value if isinstance(raw.value, Mapping) else {"option": raw.value}), _READERS
    ),
    **{f"runner.{name}": reader for name, reader in _READERS.items()},
}


@dataclass(frozen=True)
class Runner:
    option: str
    workers: int | None
    address: str | None  # of a Dask scheduler


def read_runner(in_file: Mapping[str, Any], overrides: Iterable[str]) -> tuple[Runner, list[str]]:
    """The runner that a file's RUNNER_KEYS and the KEY=VALUE overrides choose, and the overrides that remain."""
    given, typed, remaining = _flat(in_file), dict[str, Any](), []
    for override in overrides:
        key, _, value = override.lstrip("+").partition("=")
        if key.lower().startswith("run"):
            typed |= _flat(values.record(Raw("the command", {key: value}, Path.cwd()), RUNNER_KEYS))
        else:
            remaining.append(override)
    if typed.get("option") == "joblib":  # a file that names a cluster can still be run on this machine
        given.pop("address", None)
    given |= typed
    option = given.get("option", "dask" if "address" in given else "joblib")
    if option == "joblib" and "address" in given:
        raise InputError("runner.address belongs to the option dask, but runner is joblib; keep one of them.")
    fields: dict[str, Any] = group_defaults("runner", option) | given
    return Runner(**fields), remaining


def _flat(found: Mapping[str, Any]) -> dict[str, Any]:
    dotted = {key.removeprefix("runner."): value for key, value in found.items() if key.startswith("runner.")}
    return found.get("runner", {}) | dotted
