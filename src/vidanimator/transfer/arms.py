"""Keeps arms out of the trunk, the head and the floor, by small smooth turns at the shoulder and the elbow."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial.transform import Rotation

from vidanimator.body.skeleton import ARMS, INDEX, JOINTS
from vidanimator.character.surface import Surface, sample_surfaces
from vidanimator.transfer.curves import differences
from vidanimator.transfer.obstacles import Obstacle, make_obstacle
from vidanimator.transfer.posed import Posed

SAMPLES = 1400
PROBES = 36  # points on an arm that are kept clear
GAP = 0.006  # heights of air kept between a probe and the body
STEPS = 12
LARGEST_STEP = 0.25  # radians
STIFFNESS = 22.0  # radians of turn that cost as much as one arm's length of depth at a probe
UPPER_ARM_SHARE = 0.2  # of that: flesh gives, and an upper arm may press into the side
ELBOW_COST = 0.8  # against 1 for the shoulder
EASE = 0.09  # seconds over which the turns are smoothed
# Each obstacle's parts. It is carried by the first.
_BODY = [
    [INDEX[name] for name in names]
    for names in (("Hips", "Spine"), ("Spine1",), ("Spine2", "LeftShoulder", "RightShoulder", "Neck"), ("Head",))
]


@dataclass(frozen=True)
class _Arm:
    shoulder: int
    elbow: int
    probes: Float[np.ndarray, "probes 3"]  # at rest
    bones: Int[np.ndarray, " probes"]
    length: float


def clear_arms(posed: Posed, faces: Int[np.ndarray, "faces 3"], body: bool, floor: bool) -> Posed:
    skin = posed.skin
    hosts = skin.hosts or skin.parents
    surface = sample_surfaces(posed.vertices, faces, SAMPLES, np.random.default_rng(0))[0]
    corners = surface.corners[np.arange(SAMPLES), surface.barycentric.argmax(axis=1)]
    bones = skin.bones[corners, 0]
    obstacles = _obstacles(posed, surface, bones) if body else []
    for shoulder, part in enumerate(skin.parts):
        carried = skin.carried_by(shoulder)
        if part in ARMS and skin.parts[hosts[shoulder]] not in ARMS and ARMS.issuperset(skin.parts[b] for b in carried):
            # The first samples cover the arm evenly, and its outline adds the fingertips.
            own = np.flatnonzero(np.isin(bones, carried))[:PROBES]
            tips = posed.outline(carried[-1:])
            tips = tips[:: max(len(tips) // (PROBES // 3), 1)]
            probes = np.concatenate([surface.points[own], posed.vertices[tips]])
            if len(probes):
                length = float(np.linalg.norm(probes - skin.heads[shoulder], axis=1).max())
                arm = _Arm(shoulder, carried[:2][-1], probes, np.append(bones[own], skin.bones[tips, 0]), length)
                posed = _clear_arm(posed, arm, obstacles, floor)
    return posed


def _obstacles(posed: Posed, surface: Surface, bones: np.ndarray) -> list[Obstacle]:
    parts, obstacles = np.array(posed.skin.parts)[bones], []
    for group in _BODY:
        if np.sum(own := np.isin(parts, group)) > 8:
            bone = posed.skin.names.index(JOINTS[group[0]])
            obstacles.append(make_obstacle(bone, surface, own, 3 * GAP * posed.height))
    return obstacles


def _clear_arm(posed: Posed, arm: _Arm, obstacles: list[Obstacle], floor: bool) -> Posed:
    """Gauss-Newton over the whole clip. The unknowns are two rotation vectors a frame, in the trunk's frame."""
    frames = len(posed.turns)
    trunk = posed.turns[:, (posed.skin.hosts or posed.skin.parents)[arm.shoulder]]
    acceleration = differences(frames, 2) * (EASE * posed.fps) ** 2
    prior = sparse.kron(
        sparse.eye_array(frames) + acceleration.T @ acceleration, np.diag([1.0] * 3 + [ELBOW_COST] * 3), format="csc"
    )
    lower = arm.bones != arm.shoulder
    stiffness = STIFFNESS / arm.length * np.where(lower | (not lower.any()), 1, UPPER_ARM_SHARE)
    # What is already close at rest, such as an armpit, may stay so.
    wanted = [np.minimum(GAP * posed.height, obstacle.measure(arm.probes)) for obstacle in obstacles]

    def corrected(unknowns: np.ndarray) -> Posed:
        turns = Rotation.from_rotvec(np.einsum("fab,fkb->kfa", trunk, unknowns.reshape(frames, 2, 3))).as_matrix()
        return posed.turned(arm.elbow, turns[1]).turned(arm.shoulder, turns[0])

    unknowns = np.zeros((frames, 6))
    for step in range(STEPS):
        now = corrected(unknowns)
        offsets = arm.probes - posed.skin.heads[arm.bones]
        points = now.positions[:, arm.bones] + np.einsum("fpab,pb->fpa", now.turns[:, arm.bones], offsets)
        frame, probe, depths, ways = _intrusions(now, points, obstacles, wanted, floor)
        if not len(frame) and step == 0:
            return posed
        levers = points[frame, probe, None] - now.positions[frame[:, None], [arm.shoulder, arm.elbow]]
        slopes = np.cross(levers, ways[:, None]) @ trunk[frame] * stiffness[probe, None, None]
        slopes[~lower[probe], 1] = 0
        columns = 6 * frame[:, None] + np.arange(6)
        rows = sparse.csr_array(
            (slopes.ravel(), columns.ravel(), 6 * np.arange(len(frame) + 1)), (len(frame), 6 * frames)
        )
        pull = rows.T @ (depths * stiffness[probe]) - prior @ unknowns.ravel()
        # Later steps are shorter, or probes would go in and out of contact for ever.
        change = splu((rows.T @ rows + (1 + step) * prior).tocsc(), "NATURAL").solve(pull).reshape(frames, 6)
        unknowns += change * min(1, LARGEST_STEP / max(np.percentile(np.abs(change), 99.9), 1e-9))
    return corrected(unknowns)


def _intrusions(
    posed: Posed, points: Float[np.ndarray, "frames probes 3"], obstacles: list[Obstacle], wanted: list, floor: bool
) -> tuple[np.ndarray, ...]:
    """The frame, probe, depth and way out of each probe that is too close to something."""
    frame, probe = np.nonzero((points[..., 1] < GAP * posed.height) & floor)
    found = [(frame, probe, GAP * posed.height - points[frame, probe, 1], np.tile([0.0, 1.0, 0.0], (len(frame), 1)))]
    for obstacle, gaps in zip(obstacles, wanted, strict=True):
        turns = posed.turns[:, obstacle.bone]
        at_rest = (points - posed.positions[:, obstacle.bone, None]) @ turns + posed.skin.heads[obstacle.bone]
        depths = gaps - obstacle.measure(at_rest)
        frame, probe = np.nonzero(depths > 0)
        ways = np.einsum("nab,nb->na", turns[frame], obstacle.way_out(at_rest[frame, probe]))
        found.append((frame, probe, depths[frame, probe], ways))
    return tuple(np.concatenate(column) for column in zip(*found, strict=True))
