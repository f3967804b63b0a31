"""Readers for the keys that say whose motion to take: `video.person` and `video.joints`."""

from collections.abc import Mapping

from vidanimator.capture.choice import Person, Spot
from vidanimator.model.human.joints import JOINTS
from vidanimator.project import values
from vidanimator.project.values import Raw


def read_person(raw: Raw) -> Person:
    if not isinstance(raw.value, Mapping):
        return values.whole_number(0)(raw)
    readers = {"time": values.number(0), "x": values.number(0, 1), "y": values.number(0, 1)}
    return Spot(**values.record(raw, readers, required=readers))


def read_joints(raw: Raw) -> dict[str, str] | None:
    return values.record(raw, dict.fromkeys(JOINTS, values.text)) or None
