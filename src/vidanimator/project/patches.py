"""A project's list of patches, to and from plain data."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from vidanimator.edits.patches import (
    LIMB_ENDS,
    LIMB_STARTS,
    WIDEST_SPREAD,
    Box,
    InterpolatePatch,
    JointPatch,
    MotionPatch,
    OffsetPatch,
    PosePatch,
    ReachPatch,
    RigPatch,
    SpreadPatch,
    WeightPatch,
)
from vidanimator.model.human.joints import JOINTS
from vidanimator.model.roles import SIDES
from vidanimator.project import values
from vidanimator.project.values import Raw, Reader


@dataclass(frozen=True)
class ListedPatch:
    """A patch with what only the project knows of it, none of which reaches a cache key."""

    patch: MotionPatch | RigPatch
    enabled: bool = True
    note: str | None = None


@dataclass(frozen=True)
class _Kind:
    type: type
    readers: dict[str, Reader]
    required: tuple[str, ...]
    effects: tuple[str, ...] = ()  # a patch needs at least one of these


def _box(raw: Raw) -> Box:
    corners = values.record(raw, {"min": values.triple, "max": values.triple}, required=("min", "max"))
    low, high = zip(*map(sorted, zip(*corners.values(), strict=True)), strict=True)
    return Box(low, high)


_EVERYDAY_NAMES = {"Pelvis": "Hips", "LowerBack": "Spine", "UpperBack": "Spine1", "Chest": "Spine2"} | {
    side + word: side + joint
    for side in SIDES
    for joint, words in {
        "Arm": ("UpperArm",),
        "ForeArm": ("Elbow", "LowerArm"),
        "Hand": ("Wrist",),
        "UpLeg": ("Hip", "Thigh", "UpperLeg"),
        "Leg": ("Knee", "Shin", "LowerLeg"),
        "Foot": ("Ankle",),
        "ToeBase": ("Toes",),
    }.items()
    for word in words
}
_JOINT, _SECONDS = values.one_of(*JOINTS, synonyms=_EVERYDAY_NAMES), values.number(0, unit="seconds")
_LIMB_END = values.one_of(*LIMB_ENDS, synonyms=_EVERYDAY_NAMES)
_MOVES: dict[str, Reader] = dict.fromkeys(("rotate", "rotation", "translate"), values.triple)
_OFFSETS: dict[str, Reader] = dict.fromkeys(("rotate", "translate"), values.triple)
_SELECTORS: dict[str, Reader] = {"box": _box, "from_part": _JOINT, "vertices": values.path}
_KINDS = {
    "pose": _Kind(
        PosePatch, {"time": _SECONDS, "joint": _JOINT, **_MOVES, "blend": _SECONDS}, ("time", "joint"), tuple(_MOVES)
    ),
    "reach": _Kind(
        ReachPatch,
        {"time": _SECONDS, "joint": _LIMB_END, "position": values.triple, "blend": _SECONDS},
        ("time", "joint", "position"),
    ),
    "interpolate": _Kind(InterpolatePatch, {"start": _SECONDS, "end": _SECONDS, "joint": _JOINT}, ("start", "end")),
    "offset": _Kind(OffsetPatch, {"joint": _JOINT, **_OFFSETS}, ("joint",), tuple(_OFFSETS)),
    "spread": _Kind(
        SpreadPatch,
        {
            "joint": values.one_of(*LIMB_STARTS, synonyms=_EVERYDAY_NAMES),
            "angle": values.number(-WIDEST_SPREAD, WIDEST_SPREAD, unit="degrees"),
        },
        ("joint", "angle"),
    ),
    "weight": _Kind(WeightPatch, {"part": _JOINT, **_SELECTORS}, ("part",), tuple(_SELECTORS)),
    "joint": _Kind(JointPatch, {"joint": _JOINT, "position": values.triple}, ("joint", "position")),
}
_ON_ANY: dict[str, Reader] = {"kind": values.one_of(*_KINDS), "enabled": values.switch, "note": values.text}


def read_patches(raw: Raw) -> tuple[ListedPatch, ...]:
    listed = enumerate(values.items(raw), 1)
    return tuple(_read_patch(raw.part(f"patch {number}", item.value)) for number, item in listed if not item.is_null)


def _read_patch(raw: Raw) -> ListedPatch:
    if not isinstance(raw.value, Mapping):
        raise raw.refuse("give keys and values, such as {kind: pose, time: 1, joint: Head, rotate: [0, 20, 0]}")
    named = [value for key, value in raw.value.items() if values.match_name(key, ["kind"])]
    if not named:
        raise raw.error(f"{raw.key} has no kind; add {' or '.join(f'`kind: {name}`' for name in _KINDS)}")
    kind = _KINDS[_ON_ANY["kind"](raw.part(f"kind of {raw.key}", named[0]))]
    given = values.record(raw, kind.readers | _ON_ANY, kind.required)
    if kind.effects and not given.keys() & kind.effects:
        raise raw.error(f"{raw.key} would change nothing; add one of {', '.join(kind.effects)}")
    if given.keys() >= {"rotate", "rotation"}:
        raise raw.error(f"{raw.key} has both rotate, which adds a turn, and rotation, which sets it; keep one")
    if "end" in given and given["end"] <= given["start"]:
        raise raw.error(f"{raw.key} ends at {given['end']:g} s, which is not after its start; choose a later end")
    patch = kind.type(**{name: value for name, value in given.items() if name in kind.readers})
    return ListedPatch(patch, given.get("enabled", True), given.get("note"))


def patch_data(listed: ListedPatch) -> dict[str, Any]:
    """What `read_patches` reads back as `listed`."""
    kind = next(name for name, kind in _KINDS.items() if kind.type is type(listed.patch))
    data = {"kind": kind, **dataclasses.asdict(cast(Any, listed.patch)), "note": listed.note}
    if not listed.enabled:
        data["enabled"] = False
    return {name: value for name, value in data.items() if value is not None}
