"""Frozen dataclasses to and from a JSON tree and a list of their arrays. Nothing is pickled."""

import dataclasses
import importlib
from collections.abc import Callable
from typing import Any

import numpy as np


def encode_value(value: object) -> tuple[Any, list[np.ndarray]]:
    """The tree names each array by its place in the list."""
    arrays: list[np.ndarray] = []

    def place(array: np.ndarray) -> int:
        arrays.append(array)
        return len(arrays) - 1

    def encode(item: object) -> Any:
        match item:
            case np.ndarray():
                return {"array": place(item)}
            case np.generic():
                return item.item()
            case None | bool() | int() | float() | str():
                return item
            case bytes():
                return {"bytes": place(np.frombuffer(item, np.uint8))}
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

    return encode(value), arrays


def decode_value(tree: Any, array: Callable[[int], np.ndarray]) -> Any:
    def decode(item: Any) -> Any:
        match item:
            case list():
                return tuple(map(decode, item))
            case {"array": place}:
                return array(place)
            case {"bytes": place}:
                return array(place).tobytes()
            case {"list": parts}:
                return list(decode(parts))
            case {"dict": pairs}:
                return dict(decode(pairs))
            case {"module": module, "class": name, "fields": fields}:
                return _dataclass(module, name)(**{field: decode(part) for field, part in fields.items()})
        return item

    return decode(tree)


def _dataclass(module: str, name: str) -> Any:
    """Stores get shared, so an entry may name one of our dataclasses and no other code."""
    found = getattr(importlib.import_module(module), name) if module.startswith("vidanimator.") else None
    if not dataclasses.is_dataclass(found):
        raise TypeError(f"The store cannot load a {module}.{name}.")
    return found
