"""Keeps arms out of the trunk, the head and the floor, by small smooth turns at the shoulder and the elbow."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial.transform import Rotation

from vidanimator.model.roles import ARM
from vidanimator.polish.curves import differences, envelope
from vidanimator.polish.obstacles import Obstacle, sample_body
from vidanimator.polish.posed import Posed
from vidanimator.polish.settings import PolishSettings

PROBES = 36  # points on an arm that are kept clear
GAP = 0.003  # heights of air kept between a probe and the body
STEPS = 12
LARGEST_STEP = 0.25  # radians
UPPER_ARM_SHARE = 0.04  # of the arm's stiffness: flesh gives, and an upper arm may press into the side
TURN_COST = 0.02  # of a squared radian, against a squared arm's length


@dataclass(frozen=True)
class _Arm:
    shoulder: int
    elbow: int
    probes: Float[np.ndarray, "probes 3"]  # at rest
    bones: Int[np.ndarray, " probes"]
    length: float


def clear_arms(posed: Posed, settings: PolishSettings) -> Posed:
    anatomy, body = posed.anatomy, sample_body(posed.anatomy, solid=settings.arms)
    for carried in anatomy.limbs(ARM):
        if ARM.issuperset(anatomy.parts[bone] for bone in carried):
            joints = anatomy.driven(carried)
            # The first samples cover the arm evenly, and its outline adds the fingertips.
            own = np.flatnonzero(np.isin(body.bones, carried))[:PROBES]
            tips = posed.outline(anatomy.led_by(joints[-1]))
            tips = tips[:: max(len(tips) // (PROBES // 3), 1)]
            probes = np.concatenate([body.points[own], anatomy.vertices[tips]])
            if len(probes):
                length = float(np.linalg.norm(probes - anatomy.heads[joints[0]], axis=1).max())
                arm = _Arm(
                    joints[0], joints[:2][-1], probes, np.append(body.bones[own], anatomy.strongest[tips]), length
                )
                posed = _clear_arm(posed, arm, body.obstacles, settings)
    return posed


def _clear_arm(posed: Posed, arm: _Arm, obstacles: list[Obstacle], settings: PolishSettings) -> Posed:
    """Gauss-Newton over the whole clip. The unknowns are two rotation vectors a frame, in the trunk's frame."""
    frames, count, ease = len(posed.turns), len(arm.probes), settings.arm_smoothing * posed.fps
    trunk = posed.turns[:, posed.anatomy.hosts[arm.shoulder]]
    lower = posed.anatomy.leaders[arm.bones] != arm.shoulder
    stiffness = settings.arm_stiffness * np.where(lower | (not lower.any()), 1, UPPER_ARM_SHARE) / arm.length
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
    acceleration = differences(frames, 2) * ease**2
    prior = sparse.bsr_array((costs, np.arange(frames), np.arange(frames + 1))).tocsr()
    prior += sparse.kron(acceleration.T @ acceleration, costs.mean(axis=0))
    for step in range(STEPS):
        frame, probe, depths, ways = _intrusions(now, points, obstacles, wanted, settings.floor)
        if not len(frame) and step == 0:
            break
        values = slopes(now, points, frame, probe, ways) * stiffness[probe, None]
        columns, starts = 6 * frame[:, None] + np.arange(6), 6 * np.arange(len(frame) + 1)
        rows = sparse.csr_array((values.ravel(), columns.ravel(), starts), (len(frame), 6 * frames))
        pull = rows.T @ (depths * stiffness[probe]) - prior @ unknowns.ravel()
        # Later steps are shorter, or probes would go in and out of contact for ever.
        change = splu((rows.T @ rows + (1 + step) * prior).tocsc(), "NATURAL").solve(pull).reshape(frames, 6)
        unknowns += change / envelope(np.maximum(np.abs(change).max(axis=1) / LARGEST_STEP, 1), ease)[:, None]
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
