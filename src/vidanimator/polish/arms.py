"""Keeps arms out of the trunk, the head and the floor, by small smooth turns at the shoulder and the elbow."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial.transform import Rotation

from vidanimator.model.human.joints import ARMS
from vidanimator.polish.curves import differences, envelope
from vidanimator.polish.obstacles import Obstacle, sample_body
from vidanimator.polish.posed import Posed

PROBES = 36  # points on an arm that are kept clear
GAP = 0.003  # heights of air kept between a probe and the body
STEPS = 12
LARGEST_STEP = 0.25  # radians
STIFFNESS = 5.0  # a probe's depth costs as much as moving the whole arm this many times as far
UPPER_ARM_SHARE = 0.04  # of that: flesh gives, and an upper arm may press into the side
TURN_COST = 0.02  # of a squared radian, against a squared arm's length
EASE = 0.09  # seconds over which the turns are smoothed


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
    sampled = sample_body(posed, faces, solid=body)
    bones, obstacles = sampled.bones, sampled.obstacles
    for shoulder, part in enumerate(skin.parts):
        carried = skin.carried_by(shoulder)
        if part in ARMS and skin.parts[hosts[shoulder]] not in ARMS and ARMS.issuperset(skin.parts[b] for b in carried):
            # The first samples cover the arm evenly, and its outline adds the fingertips.
            own = np.flatnonzero(np.isin(bones, carried))[:PROBES]
            tips = posed.outline(carried[-1:])
            tips = tips[:: max(len(tips) // (PROBES // 3), 1)]
            probes = np.concatenate([sampled.points[own], posed.vertices[tips]])
            if len(probes):
                length = float(np.linalg.norm(probes - skin.heads[shoulder], axis=1).max())
                arm = _Arm(shoulder, carried[:2][-1], probes, np.append(bones[own], skin.bones[tips, 0]), length)
                posed = _clear_arm(posed, arm, obstacles, floor)
    return posed


def _clear_arm(posed: Posed, arm: _Arm, obstacles: list[Obstacle], floor: bool) -> Posed:
    """Gauss-Newton over the whole clip. The unknowns are two rotation vectors a frame, in the trunk's frame."""
    frames, count = len(posed.turns), len(arm.probes)
    trunk = posed.turns[:, (posed.skin.hosts or posed.skin.parents)[arm.shoulder]]
    lower = arm.bones != arm.shoulder
    stiffness = STIFFNESS * np.where(lower | (not lower.any()), 1, UPPER_ARM_SHARE) / arm.length
    # What is already close at rest, such as an armpit, may stay so.
    wanted = [np.minimum(GAP * posed.height, obstacle.measure(arm.probes)) for obstacle in obstacles]

    def corrected(unknowns: np.ndarray) -> tuple[Posed, Float[np.ndarray, "frames probes 3"]]:
        turns = Rotation.from_rotvec(np.einsum("fab,fkb->kfa", trunk, unknowns.reshape(frames, 2, 3))).as_matrix()
        now = posed.turned(arm.elbow, turns[1]).turned(arm.shoulder, turns[0])
        return now, now.carried(arm.probes, arm.bones)

    def slopes(now: Posed, points: np.ndarray, frame: np.ndarray, probe: np.ndarray, ways: np.ndarray) -> np.ndarray:
        """How fast each probe moves along its way, for each of its frame's six unknowns."""
        levers = points[frame, probe, None] - now.positions[frame[:, None], [arm.shoulder, arm.elbow]]
        levers[~lower[probe], 1] = 0
        return (np.cross(levers, ways[:, None]) @ trunk[frame]).reshape(-1, 6)

    unknowns = np.zeros((frames, 6))
    now, points = corrected(unknowns)
    # The cost of a correction is how far it moves the arm, so an arm wraps round a belly and does not stick out.
    frame, probe, axis = np.indices((frames, count, 3))[:, :, ::3].reshape(3, -1)
    moves = slopes(now, points, frame, probe, np.eye(3)[axis]).reshape(frames, -1, 6) / arm.length
    costs = moves.swapaxes(1, 2) @ moves * 3 / moves.shape[1] + TURN_COST * np.eye(6)
    acceleration = differences(frames, 2) * (EASE * posed.fps) ** 2
    prior = sparse.bsr_array((costs, np.arange(frames), np.arange(frames + 1))).tocsr()
    prior += sparse.kron(acceleration.T @ acceleration, costs.mean(axis=0))
    for step in range(STEPS):
        frame, probe, depths, ways = _intrusions(now, points, obstacles, wanted, floor)
        if not len(frame) and step == 0:
            break
        values = slopes(now, points, frame, probe, ways) * stiffness[probe, None]
        columns, starts = 6 * frame[:, None] + np.arange(6), 6 * np.arange(len(frame) + 1)
        rows = sparse.csr_array((values.ravel(), columns.ravel(), starts), (len(frame), 6 * frames))
        pull = rows.T @ (depths * stiffness[probe]) - prior @ unknowns.ravel()
        # Later steps are shorter, or probes would go in and out of contact for ever.
        change = splu((rows.T @ rows + (1 + step) * prior).tocsc(), "NATURAL").solve(pull).reshape(frames, 6)
        unknowns += (
            change / envelope(np.maximum(np.abs(change).max(axis=1) / LARGEST_STEP, 1), EASE * posed.fps)[:, None]
        )
        now, points = corrected(unknowns)
    return now


def _intrusions(
    posed: Posed, points: Float[np.ndarray, "frames probes 3"], obstacles: list[Obstacle], wanted: list, floor: bool
) -> tuple[np.ndarray, ...]:
    """The frame, probe, depth and way out of each probe that is too close to something."""
    frame, probe = np.nonzero((points[..., 1] < GAP * posed.height) & floor)
    found = [(frame, probe, GAP * posed.height - points[frame, probe, 1], np.tile([0.0, 1.0, 0.0], (len(frame), 1)))]
    for obstacle, gaps in zip(obstacles, wanted, strict=True):
        turns, at_rest = posed.turns[:, obstacle.bone], obstacle.to_rest(posed, points)
        depths = gaps - obstacle.measure(at_rest)
        frame, probe = np.nonzero(depths > 0)
        ways = np.einsum("nab,nb->na", turns[frame], obstacle.way_out(at_rest[frame, probe]))
        found.append((frame, probe, depths[frame, probe], ways))
    return tuple(np.concatenate(column) for column in zip(*found, strict=True))
