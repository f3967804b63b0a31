"""Frozen dataclasses to and from a JSON tree and an npz of their arrays. Nothing is pickled."""

import dataclasses
import importlib
from pathlib import Path
from typing import Any

import numpy as np

ARRAYS = "arrays.npz"


def write_value(value: object, folder: Path) -> Any:
    """Save the arrays of `value` in `folder`, and return the JSON tree that names them."""
    arrays: dict[str, Any] = {}

    def name(array: np.ndarray) -> str:
        arrays[label := f"a{len(arrays)}"] = array
        return label

    def encode(item: object) -> Any:
        match item:
            case np.ndarray():
                return {"array": name(item)}
            case np.generic():
                return item.item()
            case None | bool() | int() | float() | str():
                return item
            case bytes():
                return {"bytes": name(np.frombuffer(item, np.uint8))}
            case tuple():
                return [encode(part) for part in item]
            case list():
                return {"list": [encode(part) for part in item]}
            case dict():
                return {"dict": [encode(pair) for pair in item.items()]}
        if not dataclasses.is_dataclass(item):
            raise TypeError(f"The store cannot save a {type(item).__name__}.")
        fields = {field.name: encode(getattr(item, field.name)) for field in dataclasses.fields(item) if field.init}
        return {"module": type(item).__module__, "class": type(item).__name__, "fields": fields}

    tree = encode(value)
    np.savez(folder / ARRAYS, allow_pickle=False, **arrays)
    return tree


def read_value(tree: Any, folder: Path) -> Any:
    """The value that `write_value` saved."""

    def decode(item: Any) -> Any:
        match item:
            case list():
                return tuple(map(decode, item))
            case {"array": label}:
                return arrays[label]
            case {"bytes": label}:
                return arrays[label].tobytes()
            case {"list": parts}:
                return list(decode(parts))
            case {"dict": pairs}:
                return dict(decode(pairs))
            case {"module": module, "class": name, "fields": fields}:
                return _dataclass(module, name)(**{field: decode(part) for field, part in fields.items()})
        return item

    with np.load(folder / ARRAYS) as arrays:
        return decode(tree)


def _dataclass(module: str, name: str) -> Any:
    """Stores get shared, so an entry may name one of our dataclasses and no other code."""
    found = getattr(importlib.import_module(module), name) if module.startswith("vidanimator.") else None
    if not dataclasses.is_dataclass(found):
        raise TypeError(f"The store cannot load a {module}.{name}.")
    return found
