"""Readers for the picture's keys that are more than a word or a number."""

from itertools import pairwise

from vidanimator.project import values
from vidanimator.project.values import Raw
from vidanimator.render.settings import ASPECTS, Keyframe

# The camera stays above the floor, short of straight overhead, and no closer than keeps the character in frame.
read_yaw, read_pitch, read_distance = values.number(-36_000, 36_000), values.number(0, 80), values.number(1, 10)
_ASPECT_NAMES = {f"{across}:{down}": name for name, (across, down) in ASPECTS.items()} | {"portrait": "vertical"}


def read_aspect(raw: Raw) -> str:
    return _ASPECT_NAMES.get(str(raw.value).lower()) or values.one_of(*ASPECTS)(raw)


def read_keyframes(raw: Raw) -> tuple[Keyframe, ...] | None:
    readers = {"time": values.number(0), "yaw": read_yaw, "pitch": read_pitch, "distance": read_distance}
    items = [raw.part(f"camera keyframe {number}", item.value) for number, item in enumerate(values.items(raw), 1)]
    keyframes = [Keyframe(**values.record(item, readers, ["time"])) for item in items if not item.is_null]
    keyframes.sort(key=lambda keyframe: keyframe.time)
    for before, after in pairwise(keyframes):
        if before.time == after.time:
            raise raw.error(f"{raw.key} has two keyframes at {after.time:g} s; keep one")
    return tuple(keyframes) or None
