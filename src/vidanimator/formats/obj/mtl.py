"""The syntax of Wavefront's material files."""

import re
from dataclasses import dataclass, field

_MAPS = ("map_kd", "map_d", "map_ke", "map_pr", "map_pm", "map_bump", "bump", "norm")
# Blender writes roughness and metalness under keywords that other programs use for gloss and for surroundings.
_BLENDER_MAPS = {"map_ns": "map_pr", "map_refl": "map_pm", "refl": "map_pm"}
_NAME_END = re.compile(r'\.\w+"?(?=\s+[-#])')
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
    """The file's materials, by name. The format has no encoding, so names keep their bytes."""
    materials: dict[str, MtlMaterial] = {}
    current = MtlMaterial()
    text = data.decode("utf-8-sig", errors="surrogateescape")
    aliases = _BLENDER_MAPS if text.startswith("# Blender") else {}
    for line in text.splitlines():
        words = line.split(maxsplit=1)
        if not words:
            continue
        keyword, rest = words[0].lower(), "".join(words[1:]).strip()
        if keyword == "newmtl":
            current = materials[rest] = MtlMaterial()
        elif keyword in aliases and rest:
            current.maps.setdefault(aliases[keyword], _parse_map(rest))
        elif keyword not in _MAPS:
            current.values[keyword] = rest.partition("#")[0].split()
        elif rest:
            current.maps[keyword] = _parse_map(rest)
    return materials


def _parse_map(text: str) -> MtlMap:
    """Options belong before the file's name, which may hold spaces, but some exporters put them after it."""
    before, text = _take_options(text)
    for end in _NAME_END.finditer(text):
        after, rest = _take_options(text[end.end() :].lstrip() + " ")
        if not rest or rest.startswith("#"):
            return MtlMap(text[: end.end()], before | after)
    return MtlMap(text, before)


def _take_options(text: str) -> tuple[dict[str, list[str]], str]:
    options = {}
    while match := _OPTION.match(text):
        options[(match[1] or match[3]).lower()] = (match[2] or match[4]).lower().split()
        text = text[match.end() :]
    return options, text
