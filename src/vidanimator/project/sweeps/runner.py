"""Where the jobs of a sweep or a study run: the key `runner`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import readers
from vidanimator.conf.schema.readers import Raw, Reader
from vidanimator.engine.batch.jobs import Runner
from vidanimator.errors import InputError

_READERS: dict[str, Reader] = {
    "option": readers.one_of("joblib", "dask"),
    "workers": readers.whole_number(1, 256),
    "address": readers.text,
}
RUNNER_KEYS: dict[str, Reader] = {
    "runner": lambda raw: readers.record(
        raw.part("runner", raw.value if isinstance(raw.value, Mapping) else {"option": raw.value}), _READERS
    ),
    **{f"runner.{name}": reader for name, reader in _READERS.items()},
}


def read_runner(in_file: Mapping[str, Any], overrides: Iterable[str]) -> tuple[Runner, list[str]]:
    """The runner that a file's RUNNER_KEYS and the KEY=VALUE overrides choose, and the overrides that remain."""
    given, typed, remaining = _flat(in_file), dict[str, Any](), []
    for override in overrides:
        key, _, value = override.lstrip("+").partition("=")
        if key.lower().startswith("runner"):
            typed |= _flat(readers.record(Raw("the command", {key: value}, Path.cwd()), RUNNER_KEYS))
        else:
            remaining.append(override)
    if typed.get("option") == "joblib":  # a file that names a cluster can still be run on this machine
        given.pop("address", None)
    given |= typed
    if given.setdefault("option", "dask" if "address" in given else "joblib") == "joblib" and "address" in given:
        raise InputError("runner.address belongs to the option dask, but runner is joblib; keep one of them.")
    return Runner(**given), remaining


def _flat(found: Mapping[str, Any]) -> dict[str, Any]:
    dotted = {key.removeprefix("runner."): value for key, value in found.items() if key.startswith("runner.")}
    return found.get("runner", {}) | dotted
