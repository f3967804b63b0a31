"""Parses a BVH file as it stands: its own joints, axes and units."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.errors import InputError
from vidanimator.formats.trimming import trimmed_span
from vidanimator.model.kinematics import Positions, Quaternions

FRAME_TIMES = (0.0005, 1.0)  # seconds, the shortest and the longest: 2,000 frames a second down to one
LARGEST = 1e9  # in any unit; some exporters mark a lost frame with the largest float
_MOTION_HEADER = re.compile(r"\bMOTION\s+Frames\s*:\s*(\d{1,18})\s+Frame\s*Time\s*:\s*(\S+)", re.IGNORECASE)
# A name may hold spaces, so it runs to its brace.
_STATEMENT = re.compile(
    r"\b(?:ROOT|JOINT)\s+(?P<joint>[^{}]*?)\s*\{|(?P<end>\bEnd\s+Site\b[^{}]*\{[^{}]*\})|(?P<close>\})"
    r"|\bOFFSET\s+(?P<offset>\S+\s+\S+\s+[^\s}]+)|\bCHANNELS\s+\d+(?P<channels>(?:\s+[XYZ](?:position|rotation))*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class BvhClip:
    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for a root
    offsets: Float[np.ndarray, "joints 3"]
    tips: Float[np.ndarray, "joints 3"]  # each joint's End Site, or zero
    frame_time: float
    rotations: Quaternions
    translations: Positions  # each joint's position in its parent's frame


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Float[np.ndarray, "3"] | None = None
    tip: Float[np.ndarray, "3"] = field(default_factory=lambda: np.zeros(3))
    channels: list[str] = field(default_factory=list)


def check_bvh_length(path: Path, start: float | None, end: float | None) -> None:
    """Refuse a clip that is too long after trimming, from the header alone: parsing such a file takes seconds."""
    _, frames, frame_time, _ = _sections(path)
    trimmed_span(path, frames * frame_time, frame_time, start, end)


def parse_bvh(path: Path) -> BvhClip:
    hierarchy, declared, frame_time, rows = _sections(path)
    joints = _parse_hierarchy(hierarchy, path)
    values, width = _numbers(rows, path), sum(len(joint.channels) for joint in joints)
    if not values.size or not width:
        raise InputError(f"{path} has no frames; export it again with its animation.")
    frames = _frame_count(declared, rows, len(values) / width, path)

    offsets = np.array([joint.offset for joint in joints])
    rotations, translations = np.empty((frames, len(joints), 4)), np.tile(offsets, (frames, 1, 1))
    columns = iter(values.reshape(frames, width).T)
    for index, joint in enumerate(joints):
        turn = Rotation.identity(frames)
        for channel in joint.channels:
            axis, column = "xyz".index(channel[0]), next(columns)
            if channel.endswith("rotation"):
                turn = turn * Rotation.from_rotvec(np.outer(column, np.eye(3)[axis]), degrees=True)
            else:
                translations[:, index, axis] = column
        rotations[:, index] = turn.as_quat()
    # Most exporters' position channels replace the offset. Some add to it, and so lie nearer zero than the offset.
    usual = np.median(translations, axis=0)
    added = np.linalg.norm(usual, axis=1) < 0.25 * np.linalg.norm(usual - offsets, axis=1)
    translations[:, added] += offsets[added]
    names, parents = tuple(joint.name for joint in joints), tuple(joint.parent for joint in joints)
    return BvhClip(
        names, parents, offsets, np.array([joint.tip for joint in joints]), frame_time, rotations, translations
    )


def _sections(path: Path) -> tuple[str, int, float, str]:
    """The hierarchy's text, the declared number of frames, the seconds of each, and the text of their values."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); check the path.") from error
    header = _MOTION_HEADER.search(text)
    if header is None:
        raise InputError(f"{path} is not a BVH file with a MOTION section; export it again as BVH, in UTF-8.")
    frame_time, (shortest, longest) = float(_numbers(header[2], path)[0]), FRAME_TIMES
    if not shortest <= frame_time <= longest:
        raise InputError(
            f"{path} has frames of {frame_time:g} s each, outside {shortest:g} to {longest:g} s; "
            "correct its Frame Time, which is 0.033333 for 30 frames a second."
        )
    return text[: header.start()], int(header[1]), frame_time, text[header.end() :]


def _frame_count(declared: int, rows: str, held: float, path: Path) -> int:
    """Exporters miscount, so the rows are believed, unless some are missing or do not fit the channels."""
    if held == declared or (held >= declared - 1 and held == sum(1 for row in rows.splitlines() if row.strip())):
        return int(held)
    raise InputError(
        f"{path} declares {declared} frames but holds values for {held:g}; "
        "export or download it again, or correct its Frames line."
    )


def _parse_hierarchy(text: str, path: Path) -> list[_Joint]:
    broken = InputError(f"{path} has a broken HIERARCHY section; export it again as BVH.")
    joints: list[_Joint] = []
    open_joints: list[int] = []
    for statement in _STATEMENT.finditer(text):
        if statement["joint"] is not None:
            joints.append(_Joint(statement["joint"], open_joints[-1] if open_joints else -1))
            open_joints.append(len(joints) - 1)
        elif not open_joints:
            raise broken
        elif statement["close"]:
            open_joints.pop()
        elif statement["end"] and (tip := _STATEMENT.search(statement["end"], 1)) and tip["offset"]:
            joints[open_joints[-1]].tip = _numbers(tip["offset"], path)
        elif statement["offset"]:
            joints[open_joints[-1]].offset = _numbers(statement["offset"], path)
        elif statement["channels"]:
            joints[open_joints[-1]].channels = statement["channels"].lower().split()
    if open_joints or not joints or any(joint.offset is None for joint in joints):
        raise broken
    return joints


def _numbers(text: str, path: Path) -> Float[np.ndarray, " values"]:
    try:
        # Exporters that follow the system's locale write decimal commas, which can mean nothing else here.
        numbers = np.array(text.replace(",", ".").split(), float)
    except ValueError as error:
        raise InputError(f"{path} has text where a number belongs ({str(error)[:80]}); export it again.") from error
    if not (np.abs(numbers) < LARGEST).all():
        raise InputError(f"{path} holds NaN, infinite or huge values; repair those frames and export it again.")
    return numbers
