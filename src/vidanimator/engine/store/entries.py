"""One stage's result on disk: a folder with a manifest that vouches for every byte in it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidanimator.engine.store.digests import digest_file, digest_json

MANIFEST = "entry.json"


@dataclass(frozen=True)
class Entry:
    key: str
    folder: Path
    tree: Any  # the value as JSON, with its arrays by name
    warnings: tuple[str, ...]

    def load(self) -> Any:
        from vidanimator.engine.store.codec import read_value  # a cached run needs no NumPy

        return read_value(self.tree, self.folder)


def write_entry(folder: Path, key: str, value: object, warnings: Sequence[str]) -> None:
    """Make `folder` an entry, of `value` and of the files that are already in it."""
    from vidanimator.engine.store.codec import write_value

    tree = None if value is None else write_value(value, folder)
    files = {file.relative_to(folder).as_posix(): digest_file(file) for file in folder.rglob("*") if file.is_file()}
    body = {"key": key, "value": tree, "warnings": list(warnings), "files": files}
    (folder / MANIFEST).write_text(json.dumps({"body": body, "checksum": digest_json(body)}))


def read_entry(folder: Path, key: str) -> Entry | None:
    """The entry in `folder`, or None if any of it is missing, cut off or changed."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        body = manifest["body"]
        if manifest["checksum"] != digest_json(body) or body["key"] != key:
            return None
        if any(digest_file(folder / name) != digest for name, digest in body["files"].items()):
            return None
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Entry(key, folder, body["value"], tuple(body["warnings"]))
