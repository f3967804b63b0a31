"""OmegaConf's `${...}`. A project may refer to its own keys, but gets passed around, so it may call no resolver."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from vidanimator.errors import InputError
from vidanimator.project.yaml_file import MAX_BYTES

_OPENING = re.compile(r"(\\*)\$\{")  # an odd number of backslashes escapes it
_KEY = re.compile(r" *([\w.\[\]-]+) *\}")


def escape(text: str) -> str:
    return _OPENING.sub(lambda found: found[1] * 2 + r"\${", text)


def unescape(text: str) -> str:
    return _OPENING.sub(lambda found: "\\" * (len(found[1]) // 2) + "${", text)


def map_text(change: Callable[[str], str], value: Any) -> Any:
    match value:
        case Mapping():
            return {key: map_text(change, item) for key, item in value.items()}
        case list() | tuple():
            return [map_text(change, item) for item in value]
    return change(value) if isinstance(value, str) else value


def referred_keys(value: Any) -> Iterator[str]:
    """The keys that plain data refers to, as they are written."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from referred_keys(item)
    for opening in _OPENING.finditer(value) if isinstance(value, str) else ():
        if len(opening[1]) % 2 == 0:
            if not (key := _KEY.match(value, opening.end())):
                raise InputError(
                    f"{value!r:.80} cannot be used: ${{...}} may only name a key of the project, not a resolver; "
                    r"write the value itself, or \${ for plain text."
                )
            yield key[1]


def first_name(key: str) -> str:
    return key.lstrip(".").replace("[", ".").partition(".")[0]


def check_expansion(config: dict[str, Any]) -> None:
    """References to references can multiply a few lines into gigabytes."""
    sizes: dict[tuple[str, ...], int] = {}

    def size(place: tuple[str, ...]) -> int:
        if place not in sizes:
            sizes[place] = 0  # OmegaConf reports a reference to itself
            value: Any = config
            for depth, name in enumerate(place):
                if isinstance(value, str) and (keys := list(referred_keys(value))):
                    sizes[place] = size(_place(keys[0], place[:depth]) + place[depth:])
                    return sizes[place]
                value = _children(value).get(name)
            sizes[place] = 1 + sum(size((*place, name)) for name in _children(value))
            if isinstance(value, str):
                sizes[place] += len(value) + sum(size(_place(key, place)) for key in referred_keys(value))
        return sizes[place]

    if next(referred_keys(config), None) and size(()) > MAX_BYTES:
        raise InputError(f"The project's references expand to over {MAX_BYTES >> 20} MB; use fewer.")


def _children(value: Any) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return {str(name): item for name, item in pairs}


def _place(key: str, referrer: tuple[str, ...]) -> tuple[str, ...]:
    """Each leading dot climbs one level from the value that holds the reference."""
    dots = len(key) - len(key.lstrip("."))
    return (*(referrer[:-dots] if dots else ()), *re.findall(r"[\w-]+", key))
