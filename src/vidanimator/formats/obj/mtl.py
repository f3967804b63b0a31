"""The syntax of Wavefront's material files. Standard library only, since `side_files` reads them."""

import re
from dataclasses import dataclass, field

_MAPS = ("map_kd", "map_d", "map_ke", "map_pr", "map_pm", "map_bump", "bump", "norm")
_OPTION = re.compile(
    r"-(?:(o|s|t|mm|bm|boost|texres)((?:\s+[-+]?[\d.][\d.e+-]*(?=\s)){1,3})"
    r"|(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+))\s+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class MtlMap:
    file: str
    options: dict[str, list[str]]  # `-s 2 2` is {"s": ["2", "2"]}


@dataclass(frozen=True)
class MtlMaterial:
    """Keywords are in lower case."""

    values: dict[str, list[str]] = field(default_factory=dict)
    maps: dict[str, MtlMap] = field(default_factory=dict)


def parse_mtl(data: bytes) -> dict[str, MtlMaterial]:
    """The file's materials, by name."""
    materials: dict[str, MtlMaterial] = {}
    current = MtlMaterial()
    for line in data.decode("utf-8-sig", errors="replace").splitlines():
        words = line.split(maxsplit=1)
        if not words:
            continue
        keyword, rest = words[0].lower(), "".join(words[1:]).strip()
        if keyword == "newmtl":
            current = materials[rest] = MtlMaterial()
        elif keyword not in _MAPS:
            current.values[keyword] = rest.partition("#")[0].split()
        elif rest:
            current.maps[keyword] = _parse_map(rest)
    return materials


def _parse_map(text: str) -> MtlMap:
    options = {}
    while match := _OPTION.match(text):
        options[(match[1] or match[3]).lower()] = (match[2] or match[4]).lower().split()
        text = text[match.end() :]
    return MtlMap(text, options)
