"""A step's key: a digest of everything that its result depends on."""

import dataclasses
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from vidanimator.engine.sources import code_of
from vidanimator.engine.store.digests import digest_file, digest_json
from vidanimator.engine.store.entries import Entry
from vidanimator.errors import InputError
from vidanimator.tasks.step import Step

CODEC = "vidanimator.engine.store.codec"  # what every result is saved and loaded by


class Keys:
    """The keys of one run, which reads each file once for them."""

    def __init__(self, digest: Callable[[Path], str] = digest_file) -> None:
        self._read = digest
        self._digests: dict[Path, str] = {}

    def of(self, step: Step, entries: Mapping[Step, Entry]) -> str:
        """`entries` holds the results of the step's inputs."""

        def plain(value: Any) -> Any:
            match value:
                case Step():
                    return entries[value].tree if value.by_value else entries[value].key
                case Path():
                    return None if value.is_dir() else self._digest(value)
                case Mapping():
                    return {name: plain(item) for name, item in value.items()}
                case list() | tuple():
                    return [plain(item) for item in value]
            return [type(value).__name__, plain(vars(value))] if dataclasses.is_dataclass(value) else value

        return digest_json(plain([step.arguments, step.depends, code_of(step.module), code_of(CODEC).modules]))

    def confirm(self, step: Step, entries: Mapping[Step, Entry]) -> None:
        """Refuse a result whose files changed while it was computed: it would be stored under the old bytes' key."""
        again = Keys(self._read)
        again.of(step, entries)
        for path, digest in again._digests.items():
            if digest != self._digests[path]:
                raise InputError(f"{path} changed while it was being read; run again once it is saved.")

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            self._digests[path] = self._read(path)
        return self._digests[path]
