"""Writes any clip as BVH."""

import re
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.formats.names import distinct_names
from vidanimator.model.clip import Clip
from vidanimator.model.roles import END_SITES
from vidanimator.model.skeleton import Skeleton

CENTIMETRES = 100.0  # in a metre
LEAST_SHIFT = 1e-7  # metres by which a joint must leave its offset to get position channels
TIP_SHARE = 0.5  # of its own offset: the length of a last bone whose role does not give one


def write_bvh(clip: Clip, path: Path) -> None:
    """Centimetres, Y up. Position channels hold the whole position in the parent's frame, as Blender reads them."""
    # BVH has no rest rotations, so every joint takes the world's axes at rest.
    names = distinct_names(re.sub(r"[\s{}]+", "_", name) or "Joint" for name in clip.skeleton.names)
    skeleton = Skeleton.from_positions(names, clip.skeleton.parents, clip.skeleton.roles, clip.skeleton.positions)
    clip = Clip.from_world(skeleton, clip.fps, *clip.from_rest())
    offsets = skeleton.translations.copy()
    offsets[0] = 0  # some readers add the root's offset to its position channels, and others replace it
    lines, columns = ["HIERARCHY"], []

    def add(joint: int, indent: str) -> None:
        role = skeleton.roles[joint] or ""
        order, children = _rotation_order(role), np.flatnonzero(np.equal(skeleton.parents, joint))
        channels = [f"{axis}rotation" for axis in order]
        if joint == 0 or np.abs(clip.translations[:, joint] - offsets[joint]).max() > LEAST_SHIFT:
            channels = ["Xposition", "Yposition", "Zposition", *channels]
            columns.append(CENTIMETRES * clip.translations[:, joint])
        angles = Rotation.from_quat(clip.rotations[:, joint]).as_euler(order, suppress_warnings=True)
        columns.append(np.degrees(np.unwrap(angles, axis=0)))
        lines.extend([f"{indent}{'JOINT' if joint else 'ROOT'} {names[joint]}", indent + "{"])
        lines.append(f"{indent}\t{_offset(offsets[joint])}")
        lines.append(f"{indent}\tCHANNELS {len(channels)} {' '.join(channels)}")
        for child in children:
            add(int(child), indent + "\t")
        if not len(children):  # importers need a tip to draw the bone
            tip = _offset(np.array(END_SITES.get(role, TIP_SHARE * offsets[joint])))
            lines.extend(f"{indent}\t{line}" for line in ("End Site", "{", f"\t{tip}", "}"))
        lines.append(indent + "}")

    add(0, "")
    lines += ["MOTION", f"Frames: {clip.frames}", f"Frame Time: {1 / clip.fps:.9f}"]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        np.savetxt(file, np.hstack(columns), fmt="%.4f", header="\n".join(lines), comments="")


def _offset(metres: np.ndarray) -> str:
    return "OFFSET " + " ".join(f"{CENTIMETRES * value:.4f}" for value in metres)


def _rotation_order(role: str) -> str:
    """The middle axis is one about which the joint seldom turns 90 degrees, so that its curves avoid gimbal lock."""
    return {"Hips": "YXZ", "Arm": "ZXY", "ForeArm": "YZX"}.get(role.removeprefix("Left").removeprefix("Right"), "ZYX")
