"""Motion from a moving mesh that has no skeleton: rig its rest pose, and fit each part's rigid motion."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from vidanimator.errors import InputError
from vidanimator.formats.bvh.rest_pose import to_t_pose
from vidanimator.formats.meshes import read_mesh
from vidanimator.formats.obj.points import read_obj_points
from vidanimator.model.axes import CONVENTION
from vidanimator.model.clip import Clip
from vidanimator.model.human.clips import human_clip
from vidanimator.model.human.joints import HIP_SOCKETS, JOINTS, PARENTS, side_joints
from vidanimator.model.kinematics import world_to_local
from vidanimator.model.rig import RigMesh
from vidanimator.model.rigid import Frames, Points, Transforms, apply_rigid, fit_rigid
from vidanimator.model.roles import SIDES
from vidanimator.model.welding import grid_cells
from vidanimator.reporting import SILENT, Reporter

TRACKED_CELL = 0.015  # heights: one vertex is followed in each cell of this size
BLOCK = 64  # frames fitted at once
ROUNDS = 6  # of refitting each part to what the others leave unexplained
LEAN = 0.006  # heights: a part whose region is thinner than this takes its turn from its parent
HIP_HEIGHT = 0.9  # metres, to which the source is scaled


def capture_sequence(
    rest_file: Path, frame_files: Sequence[Path], fps: float, rig_mesh: RigMesh, reporter: Reporter = SILENT
) -> Clip:
    mesh, listed = read_mesh(rest_file), read_obj_points(rest_file)
    source, rig = rig_mesh(mesh, "auto", "auto")
    if (axes := (source.up, source.forward)) != CONVENTION:
        reporter.warn(f"The sequence's rest mesh was taken to have its up along {axes[0]} and to face {axes[1]}.")
    if not all(np.isin(rig.labels, side_joints(side, "UpLeg", "Leg")).any() for side in SIDES):
        raise InputError(f"{rest_file} does not look like a figure on two legs; use a person or a humanoid.")

    tracked = grid_cells(source.points, TRACKED_CELL)[0]
    rest, weights = source.points[tracked], rig.weights[tracked].astype(float)
    rows = KDTree(apply_rigid(source.file_to_unit[None], listed)[0]).query(rest)[1]
    transforms, lowest = [], []
    for first in range(0, len(frame_files), BLOCK):
        reporter.progress(first, len(frame_files))
        posed = np.stack([_frame(file, len(listed))[rows] for file in frame_files[first : first + BLOCK]])
        posed = posed @ source.file_to_unit[:, :3].T + source.file_to_unit[:, 3]
        transforms.append(fit_parts(rest, weights, posed))
        lowest.append(posed[..., 1].min(axis=1))
    return _as_motion(rig.joints, np.concatenate(transforms), float(np.percentile(np.concatenate(lowest), 20)), fps)


def fit_parts(rest: Points, weights: Float[np.ndarray, "points parts"], posed: Frames) -> Transforms:
    """The transforms whose skinned result is nearest to `posed`, by refitting one part at a time."""
    transforms = np.zeros((len(posed), len(JOINTS), 3, 4))
    held = [np.flatnonzero(column > 0.05) for column in weights.T]
    weights = np.where(weights > 0.05, weights, 0)
    weights /= weights.sum(axis=1, keepdims=True)
    unexplained = posed.copy()
    for refit in range(ROUNDS + 1):
        for part, parent in enumerate(PARENTS):
            own, share = held[part], weights[held[part], part]
            if len(own) < 3:
                fitted = transforms[:, parent] if part else fit_rigid(rest, posed, np.ones(len(rest)))
            else:
                lean = LEAN**2 * transforms[:, parent, :, :3] if part else 0.0
                before = apply_rigid(transforms[:, part], rest[own])
                target = before + unexplained[:, own] / share[:, None] if refit else posed[:, own]
                fitted = fit_rigid(rest[own], target, share**2 if refit else share**4, lean)
            unexplained[:, own] -= share[:, None] * apply_rigid(fitted - transforms[:, part], rest[own])
            transforms[:, part] = fitted
    return transforms


def _frame(file: Path, count: int) -> Points:
    points = read_obj_points(file)
    if len(points) != count:
        raise InputError(f"{file} has {len(points)} vertices and the rest mesh {count}; export them with one topology.")
    return points


def _as_motion(joints: Points, transforms: Transforms, floor: float, fps: float) -> Clip:
    t_pose, swings = to_t_pose(joints)
    # The fitted foot joints lie at their own height above the mesh's soles.
    feet = [joint for side in SIDES for joint in side_joints(side, "Foot", "ToeBase")]
    t_pose[:, 1] += joints[feet, 1].min() - t_pose[feet, 1].min()
    scale = HIP_HEIGHT / t_pose[HIP_SOCKETS, 1].mean()
    root = apply_rigid(transforms[:, 0], joints[:1])[:, 0]
    root -= [root[0, 0], floor, root[0, 2]]
    rotations = world_to_local(PARENTS, transforms[..., :3] @ swings.swapaxes(1, 2))
    return human_clip(fps, scale * t_pose, scale * root, rotations)
