"""The project file that the studio edits, with its history. Every change starts from what the file holds."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vidanimator.flows.partial import file_stamp
from vidanimator.project.folder import Files, write_files
from vidanimator.project.project_file import read_project_file, settings_text
from vidanimator.project.settings import Settings

LONGEST_HISTORY = 500  # changes
_HEADER = "# Saved by the VidAnimator studio. `vidanimator run` on this file gives the same animation.\n"


@dataclass(frozen=True)
class Version:
    label: str  # of the change that lies between this version and the present
    settings: Settings


class Document:
    """The caller keeps other threads and processes out while it calls."""

    def __init__(self, file: Path) -> None:
        self.file, self.folder = file, file.parent
        self._stamp = file_stamp(file)
        self.settings: Settings = self._read() if self._stamp else {}
        self._ours = False  # whether the file is as this object wrote it
        self.past: list[Version] = []
        self.future: list[Version] = []

    def refresh(self) -> bool:
        """Take in a change that something else made to the file. One that cannot be read raises, and is left alone."""
        stamp = file_stamp(self.file)
        if not stamp or stamp == self._stamp:
            return False
        settings = self._read()
        self._stamp, self._ours = stamp, False
        if settings != self.settings:
            self._advance("a change made outside the studio", settings)
        return True

    def change(self, label: str, edit: Callable[[Settings], Settings], files: Files | None = None) -> None:
        """Save `edit` of the settings, after any `files` that the new ones name."""
        self.refresh()
        settings = {key: value for key, value in edit(self.settings).items() if value is not None and value != ()}
        if settings != self.settings:
            self._write(settings, files or {})
            self._advance(label, settings)

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def _step(self, source: list[Version], target: list[Version]) -> None:
        self.refresh()
        if source:
            self._write(source[-1].settings, {})
            version = source.pop()
            target.append(Version(version.label, self.settings))
            self.settings = version.settings

    def _advance(self, label: str, settings: Settings) -> None:
        self.past.append(Version(label, self.settings))
        del self.past[:-LONGEST_HISTORY]
        self.future.clear()
        self.settings = settings

    def _read(self) -> Settings:
        return {key: value for key, value in read_project_file(self.file).items() if value is not None and value != ()}

    def _text(self, settings: Settings) -> bytes:
        return (_HEADER + settings_text(settings, self.folder)).encode()

    def _write(self, settings: Settings, files: Files) -> None:
        write_files(self.folder, self._backup() | files | {self.file.name: self._text(settings)})
        self._stamp, self._ours = file_stamp(self.file), True

    def _backup(self) -> Files:
        """A copy of a file with comments, which saving would drop."""
        if self._ours or not self.file.exists():
            return {}
        text = self.file.read_bytes()
        if text == self._text(self.settings) or b"#" not in text.removeprefix(_HEADER.encode()):
            return {}
        names = (f"{self.file.stem}.backup-{number}{self.file.suffix}" for number in itertools.count(1))
        return {next(name for name in names if not (self.folder / name).exists()): text}
