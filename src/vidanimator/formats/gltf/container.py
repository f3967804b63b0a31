"""A GLB file as it is being written."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class GlbFile:
    """A glTF document and its one buffer, as they grow."""

    def __init__(self) -> None:
        self.document: dict[str, Any] = {"asset": {"version": "2.0", "generator": "VidAnimator"}}
        self._buffer = bytearray()
        self._images: dict[bytes, int] = {}

    def add(self, kind: str, item: Any) -> int:
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def add_once(self, kind: str, item: Any) -> int:
        items = self.document.get(kind, [])
        return items.index(item) if item in items else self.add(kind, item)

    def view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
        self._buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def accessor(self, values: np.ndarray, target: int | None = None, *, bounds: bool = False) -> int:
        values = values.reshape(len(values), -1)
        if values.dtype.kind == "f":
            values = values.astype(np.float32)
        accessor = {
            "bufferView": self.view(values.tobytes(), target),
            "componentType": _COMPONENTS[values.dtype.name],
            "count": len(values),
            "type": _TYPES[values.shape[1]],
        }
        if bounds:
            accessor |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        return self.add("accessors", accessor)

    def image(self, data: bytes) -> int:
        if data not in self._images:
            kind = "image/png" if data.startswith(b"\x89PNG") else "image/jpeg"
            self._images[data] = self.add("images", {"bufferView": self.view(data), "mimeType": kind})
        return self._images[data]

    def write(self, path: Path) -> None:
        document = self.document | {"buffers": [{"byteLength": len(self._buffer)}]}
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as stream:
            stream.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self._buffer)))
            stream.write(struct.pack("<I4s", len(text), b"JSON") + text)
            stream.write(struct.pack("<I4s", len(self._buffer), b"BIN"))
            stream.write(self._buffer)
