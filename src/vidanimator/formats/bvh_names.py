"""Finds our 22 joints among a BVH file's."""

import re
from collections.abc import Sequence
from pathlib import Path

from vidanimator.body.skeleton import JOINTS
from vidanimator.errors import InputError


def find_joints(names: Sequence[str], path: Path) -> list[int]:
    """The index in `names` of each of our joints, whatever its letter case, separators and prefix."""
    plain = [_plain(name) for name in names]
    # A prefix with no colon, as in Character1_Hips, shows on the hips.
    prefix = min((name.removesuffix("hips") for name in plain if name.endswith("hips")), key=len, default="")
    plain = [name.removeprefix(prefix) for name in plain]
    if missing := [joint for joint in JOINTS if joint.lower() not in plain]:
        raise InputError(
            f"{path} has no joint named {', '.join(missing)}; rename its joints, or retarget it to a Mixamo skeleton."
        )
    if repeated := [joint for joint in JOINTS if plain.count(joint.lower()) > 1]:
        raise InputError(f"{path} has more than one joint named {repeated[0]}; export one skeleton alone.")
    return [plain.index(joint.lower()) for joint in JOINTS]


def _plain(name: str) -> str:
    return re.sub(r".*[:|]|[\W_]", "", name.lower())
