"""A folder of results. A command replaces only what VidAnimator wrote there and nobody has changed since."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from vidanimator.engine.keys import file_digest
from vidanimator.engine.store.digests import digest_bytes, digest_json
from vidanimator.errors import InputError
from vidanimator.project.checks import check_folder
from vidanimator.project.output.atomic_files import Files, write_files

LEDGER = ".vidanimator.json"  # the checksums of what was written
_BROWSERS_FILES = (".DS_Store", "Thumbs.db")
# Folders of format version 1 have no ledger. Each kind has a file that was written last, known by these bytes.
_WRITTEN_LAST = {
    "run.json": b'"vidanimator":',
    "index.html": b"<title>Sweep of",
    "study.json": b'"clips":',
    "summary.json": b'"exclusions":',
}
_WRITTEN_AFTER = {"poster.jpg": "run.json", "participants.csv": "summary.json"}
_WRITING_TIME = 60.0  # seconds


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path))

    @property
    def origin(self) -> str | None:
        """The project file from which the results were made, if they came from one."""
        return self._ledger().get("origin")

    def written(self) -> list[str]:
        """The names of what was written here, be it changed or gone by now."""
        return list(self._ledger().get("files", ()))

    def is_result(self, name: str) -> bool:
        return name in self.written() or self._is_from_version_1(name)

    def is_ours(self, name: str) -> bool:
        """Whether something is there, as VidAnimator wrote it."""
        if (digest := _digest(self.path / name)) is None:
            return False
        known = self._ledger().get("files", {})  # after the file, since a writer enters a file before it places it
        return digest in known[name] if name in known else self._is_from_version_1(name)

    def check(self, names: Iterable[str]) -> None:
        """That `names` can be written here, at no loss."""
        check_folder(self.path, "-o ")
        for name in names:
            if os.path.lexists(self.path / name) and not self.is_ours(name):
                whose = "has been changed since it was written" if name in self.written() else "is not a result of ours"
                raise InputError(
                    f"{self.path / name} {whose}, and this run would replace it; "
                    "move it, or choose another folder with -o."
                )

    def write(
        self, files: Mapping[str, Path | bytes], instead_of: Iterable[str] = (), origin: str | None = None
    ) -> None:
        """All of `files`, or none. The earlier results `instead_of` are removed."""
        old, new = {name: _digest(self.path / name) for name in files}, {name: _digest(files[name]) for name in files}
        changed: Files = {name: content for name, content in files.items() if old[name] != new[name]}
        self.check([*changed, *(stale := [name for name in instead_of if name not in files])])
        ledger = self._ledger()
        # The older checksum stays, for a run that is killed before all of its files are in place.
        entered = {name: [new[name], *filter(None, [old[name]])] for name in changed}
        known = {name: [new[name]] for name in files} | ledger.get("files", {}) | entered
        known |= {name: [new[name]] for name in files if new[name] not in known[name]}
        known |= {name: [digest] for name in stale if (digest := _digest(self.path / name))}
        record = {"origin": origin if "project.yaml" in files else ledger.get("origin"), "files": known}
        if changed or record != ledger:
            write_files(self.path, {LEDGER: json.dumps(record, indent=1).encode()} | changed)
        self.remove(stale)

    def remove(self, names: Iterable[str]) -> None:
        """Those that are the user's stay."""
        for file in [self.path / name for name in names if self.is_ours(name)]:
            shutil.rmtree(file) if file.is_dir() else file.unlink()

    def _ledger(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            match json.loads((self.path / LEDGER).read_bytes()):
                case {"files": dict()} as ledger:
                    return ledger
        return {}

    def _is_from_version_1(self, name: str) -> bool:
        known = self.written()
        for last, sign in _WRITTEN_LAST.items():
            with suppress(OSError):
                age = (self.path / last).stat().st_mtime - (self.path / name).stat().st_mtime
                is_in_time = (-_WRITING_TIME if _WRITTEN_AFTER.get(name) == last else 0) <= age < _WRITING_TIME
                if is_in_time and last not in known and sign in (self.path / last).read_bytes():
                    return True
        return False


def _digest(content: Path | bytes) -> str | None:
    if isinstance(content, bytes):
        return digest_bytes(content)
    if not content.is_dir():
        return file_digest(content)
    return digest_json({file.name: file_digest(file) for file in content.iterdir() if file.name not in _BROWSERS_FILES})
