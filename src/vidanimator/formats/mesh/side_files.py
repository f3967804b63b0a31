"""Finds the material, texture and buffer files that a mesh names, and reports every place that it looks."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from vidanimator.formats.mesh_files import MAX_FILE_BYTES
from vidanimator.reporting import Reporter

_REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)  # a URL or a network share; a drive has one letter


class SideFiles:
    """The readers' only way to other files, so that the reporter hears of each before it is read."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    def find(self, folder: Path, name: str, suffixes: tuple[str, ...], *subfolders: str) -> Path | None:
        """The local file of the right kind that a mesh in `folder` calls `name`, in any letter case.

        A path from the author's machine rarely survives, so its base name is also tried in `folder` and in `textures`.
        """
        name, last = _with_slashes(name), base_name(name)
        if not last.lower().endswith(suffixes) or "\0" in name:
            return None
        nearby = [last, *(f"{subfolder}/{last}" for subfolder in ("textures", *subfolders))]
        for candidate in dict.fromkeys(nearby if _REMOTE.match(name) else [name, *nearby]):
            with suppress(OSError):
                file = self._in_any_case(folder, Path(candidate))
                if file and file.is_file() and file.resolve().suffix.lower() in suffixes:
                    return file if file.stat().st_size <= MAX_FILE_BYTES else None
        return None

    def names_in(self, folder: Path) -> list[str]:
        self._reporter.read_file(folder)
        return sorted(entry.name for entry in folder.iterdir())

    def _in_any_case(self, folder: Path, relative: Path) -> Path | None:
        self._reporter.read_file(folder / relative)
        place = folder
        for part in relative.parts:
            if (place / part).exists():
                place = place / part
            elif matches := [name for name in self.names_in(place) if _folded(name) == _folded(part)]:
                place = place / matches[0]
            else:
                return None
        if place != folder / relative:
            self._reporter.read_file(place)
        return place


def base_name(name: str) -> str:
    """The last part of a path as a mesh spells it. The rest may hold its author's name."""
    return _with_slashes(name).rpartition("/")[2]


def _with_slashes(name: str) -> str:
    return name.strip().strip('"').replace("\\", "/")


def _folded(name: str) -> str:
    """macOS may spell an accented letter as two characters in a file's name, and as one inside a file."""
    return unicodedata.normalize("NFD", name).casefold()
