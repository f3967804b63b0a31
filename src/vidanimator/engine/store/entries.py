"""One task's result on disk: a folder with a manifest that vouches for every byte in it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vidanimator.engine.store.digests import digest_file, digest_json

MANIFEST = "entry.json"
Body = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    key: str
    folder: Path
    checksum: str
    tree: Any = field(compare=False)  # the value as JSON, with its arrays by number
    warnings: tuple[str, ...] = field(compare=False)
    arrays: list[dict[str, Any]] = field(compare=False)
    lenders: dict[str, "Entry"] = field(compare=False)  # by checksum: the inputs whose arrays it builds on

    def load(self) -> Any:
        from vidanimator.engine.store.arrays import read_array  # a cached run needs no NumPy
        from vidanimator.engine.store.codec import decode_value

        return decode_value(self.tree, lambda place: read_array(self, place))


def write_body(folder: Path, value: object, warnings: Sequence[str] = (), inputs: Sequence[Entry] = ()) -> Body:
    """Save `value` beside the files that are already in `folder`, and describe them all."""
    tree, described = value, []
    if not isinstance(value, str | None):
        from vidanimator.engine.store.arrays import write_arrays
        from vidanimator.engine.store.codec import encode_value

        tree, arrays = encode_value(value)
        described = write_arrays(folder, arrays, inputs)
    files = {file.relative_to(folder).as_posix(): digest_file(file) for file in folder.rglob("*") if file.is_file()}
    return {"value": tree, "arrays": described, "warnings": list(warnings), "files": files}


def write_manifest(folder: Path, key: str, body: Body) -> None:
    (folder / MANIFEST).write_text(json.dumps({"body": body, "checksum": digest_json([key, body])}))


def read_entry(folder: Path, key: str, inputs: Iterable[Entry] = ()) -> Entry | None:
    """The entry in `folder`, or None if any of it is missing, cut off or changed, or built on other inputs."""
    offered = {entry.checksum: entry for entry in inputs}
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        body, checksum = manifest["body"], manifest["checksum"]
        if checksum != digest_json([key, body]):
            return None
        if any(digest_file(folder / name) != digest for name, digest in body["files"].items()):
            return None
        lenders = {array["like"][0]: offered[array["like"][0]] for array in body["arrays"] if "like" in array}
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Entry(key, folder, checksum, body["value"], tuple(body["warnings"]), body["arrays"], lenders)
