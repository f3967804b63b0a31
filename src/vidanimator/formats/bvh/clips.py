"""Reads and writes human motion as BVH."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.errors import InputError
from vidanimator.formats.bvh import rest_pose
from vidanimator.formats.bvh.joint_names import find_joints
from vidanimator.formats.bvh.parser import BvhClip, parse_bvh
from vidanimator.model.human.joints import JOINTS, PARENTS
from vidanimator.model.kinematics import Positions, local_to_world, world_to_local
from vidanimator.model.motion import Motion

CENTIMETRES = 100.0  # in a metre
FLOOR_PERCENTILE = 20.0  # of frames' lowest points: under jumps and running, above a few that dip
FLOOR_TOLERANCE = 0.01  # metres within which a file's own floor is believed
LEAST_SHIFT = 1e-4  # metres: position channels that stay nearer their offset than this are rounding
REFERENCE_JUMP = 0.04  # metres that the joints move, on average, from an opening T-pose to the next frame
BODY_CLEARANCE = 0.08  # metres from a joint to the floor when it lies there
# Metres from the last joint of each chain to its tip, which importers need to draw the bone.
END_SITES = {
    "Head": (0, 0.2, 0),
    "LeftHand": (0.17, 0, 0),
    "RightHand": (-0.17, 0, 0),
    "LeftToeBase": (0, 0, 0.06),
    "RightToeBase": (0, 0, 0.06),
}


def read_bvh(path: Path, joints: Mapping[str, str] | None = None) -> Motion:
    """The file's motion at its own frame rate, in our axes and units, from a T-pose, on a floor at y = 0.

    `joints` gives the file's name for any of our joints that is not recognised.
    """
    clip, ours = find_joints(parse_bvh(path), path, joints or {})
    turns, positions = (world[:, ours] for world in local_to_world(clip.parents, clip.rotations, clip.translations))
    unturned = np.tile([0.0, 0, 0, 1], (1, len(clip.names), 1))
    pose = local_to_world(clip.parents, unturned, clip.offsets[None])[1][0, ours]
    if rest_pose.leg_length(pose) == 0:
        raise InputError(f"{path} has legs of no length; export it again with its joints' offsets.")

    scale = rest_pose.metres_per_unit(pose)
    rest_axes = rest_pose.rest_axes(pose) if rest_pose.is_standing(pose) else None
    axes = rest_pose.world_axes(positions, rest_axes)
    turns, positions = axes @ turns, scale * positions @ axes.T
    # `posed` takes each joint's own axes to those of `pose`.
    if rest_axes is not None:
        pose, posed = scale * pose @ rest_axes.T, rest_axes
    else:
        frame = rest_pose.plainest_frame(positions)
        facing = rest_pose.facing_axes(positions[frame])
        pose, posed = positions[frame] @ facing.T, facing @ turns[frame]
    rest, straightening = rest_pose.to_t_pose(pose)
    to_ours = straightening @ posed

    rotations = world_to_local(PARENTS, turns @ to_ours.swapaxes(1, 2))
    shifts = np.einsum("jab,fjb->fja", to_ours[list(PARENTS)], scale * _own_shifts(clip, ours))
    kept_shifts = shifts if np.abs(shifts).max() > LEAST_SHIFT else None
    motion = Motion(_frame_rate(clip.frame_time), 0.0, rest, positions[:, 0], rotations, kept_shifts)
    return _on_floor(_without_reference_frame(motion))


def write_bvh(motion: Motion, path: Path) -> None:
    """Centimetres, Y up. Position channels hold the whole position in the parent's frame, as Blender reads them."""
    translations = CENTIMETRES * motion.translations()
    offsets = CENTIMETRES * (motion.rest - motion.rest[list(PARENTS)])
    offsets[0] = 0  # some readers add the root's offset to its position channels, and others replace it
    lines, columns = ["HIERARCHY"], []

    def add(joint: int, indent: str) -> None:
        name, order = JOINTS[joint], _rotation_order(JOINTS[joint])
        channels = [f"{axis}rotation" for axis in order]
        if joint == 0 or (motion.shifts is not None and motion.shifts[:, joint].any()):
            channels = ["Xposition", "Yposition", "Zposition", *channels]
            columns.append(translations[:, joint])
        angles = Rotation.from_quat(motion.rotations[:, joint]).as_euler(order, suppress_warnings=True)
        columns.append(np.degrees(np.unwrap(angles, axis=0)))
        lines.extend([f"{indent}{'JOINT' if joint else 'ROOT'} {name}", indent + "{"])
        lines.append(f"{indent}\tOFFSET " + " ".join(f"{value:.4f}" for value in offsets[joint]))
        lines.append(f"{indent}\tCHANNELS {len(channels)} {' '.join(channels)}")
        for child in np.flatnonzero(np.equal(PARENTS, joint)):
            add(int(child), indent + "\t")
        if name in END_SITES:
            tip = " ".join(f"{CENTIMETRES * value:.4f}" for value in END_SITES[name])
            lines.extend(f"{indent}\t{line}" for line in ("End Site", "{", f"\tOFFSET {tip}", "}"))
        lines.append(indent + "}")

    add(0, "")
    lines += ["MOTION", f"Frames: {motion.frames}", f"Frame Time: {1 / motion.fps:.9f}"]
    with path.open("w", encoding="ascii", newline="\n") as file:
        np.savetxt(file, np.hstack(columns), fmt="%.4f", header="\n".join(lines), comments="")


def _rotation_order(name: str) -> str:
    """The middle axis is one about which the joint seldom turns 90 degrees, so that its curves avoid gimbal lock."""
    return {"Hips": "YXZ", "Arm": "ZXY", "ForeArm": "YZX"}.get(name.removeprefix("Left").removeprefix("Right"), "ZYX")


def _own_shifts(clip: BvhClip, ours: list[int]) -> Positions:
    """What position channels add to our joints' offsets, in the frame of each one's parent in the file."""
    shifts = (clip.translations - clip.offsets)[:, ours]
    shifts[:, 0] = 0
    return shifts


def _frame_rate(frame_time: float) -> float:
    """Files round the frame time to six places or so: 0.033333 means 30 a second."""
    whole = max(round(1 / frame_time), 1)
    return float(whole) if abs(1 / whole - frame_time) < 1e-6 else 1 / frame_time


def _without_reference_frame(motion: Motion) -> Motion:
    """Many files open with one frame of T-pose. The second frame takes its place, so that every time stays."""
    opening = replace(motion, root=0 * motion.root[:6], rotations=motion.rotations[:6], shifts=None)
    steps = np.linalg.norm(np.diff(opening.world()[1], axis=0), axis=-1).mean(axis=1)
    if len(steps) < 2 or steps[0] < max(REFERENCE_JUMP, 3 * steps[1:].max()):
        return motion
    frames = np.maximum(np.arange(motion.frames), 1)
    shifts = None if motion.shifts is None else motion.shifts[frames]
    return replace(motion, root=motion.root[frames], rotations=motion.rotations[frames], shifts=shifts)


def _on_floor(motion: Motion) -> Motion:
    feet = np.array([name.endswith(("Foot", "ToeBase")) for name in JOINTS])
    heights = motion.world()[1][..., 1] - np.where(feet, motion.rest[:, 1], BODY_CLEARANCE)
    floor = np.percentile(heights.min(axis=1), FLOOR_PERCENTILE)
    return motion if abs(floor) < FLOOR_TOLERANCE else replace(motion, root=motion.root - [0, floor, 0])
