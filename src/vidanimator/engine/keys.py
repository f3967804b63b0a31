"""Cache keys: digests of everything that a result depends on."""

import dataclasses
import functools
import os
import stat
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vidanimator.engine.store.digests import digest_file, digest_json

# Nanoseconds within which a second write may leave a file's timestamps as they are: FAT's, and other file systems'.
COARSE_TICK, FINE_TICK = 2_000_000_000, 50_000_000

Digests = dict[Path, str | None]


def file_digest(path: Path) -> str | None:
    """Of a file's bytes, or of the names in a folder. None for what cannot be read."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            return digest_json(sorted(name for name in os.listdir(path) if not name.startswith(".")))  # noqa: PTH208
        if not stat.S_ISREG(status.st_mode):
            return None
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        if abs(time.time_ns() - changed) < (FINE_TICK if status.st_mtime_ns % 10**9 else COARSE_TICK):
            return digest_file(path)
        return _digest(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except (OSError, ValueError):
        return None


@functools.lru_cache(maxsize=65536)
def _digest(path: Path, stamp: tuple[int, ...]) -> str:
    """A process reads each file once, since reading a long video again would take longer than the edit that asks."""
    return digest_file(path)


def changed_files(files: Digests) -> list[Path]:
    return [path for path, digest in list(files.items()) if file_digest(path) != digest]


def cache_key(value: object, files: Digests) -> str:
    """A path counts by its file's ending and bytes, and is added to `files`."""

    def plain(item: Any) -> Any:
        match item:
            case Path():
                return item.suffix.lower(), files.setdefault(item, file_digest(item))
            case Mapping():
                return {name: plain(part) for name, part in item.items()}
            case list() | tuple():
                return [plain(part) for part in item]
        if hasattr(item, "cache_key"):
            return item.cache_key
        return [type(item).__name__, plain(vars(item))] if dataclasses.is_dataclass(item) else item

    return digest_json(plain(value))
