"""Inverse kinematics for a leg."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.model.kinematics import swing
from vidanimator.model.retargeting.stance import Leg
from vidanimator.model.roles import both_sides
from vidanimator.polish.posed import Posed

# Near full reach a knee turns very fast for very little length, which pops. So the knee's angle is damped, by this
# share of the leg's length per radian, and the leg's two segments take up what is left, within STRETCH.
KNEE_DAMPING = 0.07
KNEE_RANGE = (0.0, 2.6)  # radians of bend
STRETCH = 0.02  # of a leg's length: the most that its bones give, beyond which a target is out of reach


def ankle_path(posed: Posed, leg: Leg) -> Float[np.ndarray, "frames 3"]:
    """Where the leg's ankle is or, for a leg without a foot, the floor under its last bone."""
    foot = _bone(posed, leg, "Foot")
    if foot is not None:
        return posed.positions[:, foot]
    last = leg.joints[-1]
    return posed.positions[:, last] - posed.turns[:, last, :, 1] * posed.anatomy.heads[last, 1]


def overreach(posed: Posed, leg: Leg, target: Float[np.ndarray, "frames 3"]) -> Float[np.ndarray, " frames"]:
    """About how much nearer in height the hip and `target` must come for the leg to reach it."""
    length, reach = _length(posed, leg) * (1 + STRETCH), posed.positions[:, leg.joints[0]] - target
    return (np.linalg.norm(reach, axis=1) - length).clip(min=0) * np.clip(reach[:, 1] / (length + 1e-9), 0, 1)


def reach_for(posed: Posed, leg: Leg, target: Float[np.ndarray, "frames 3"]) -> Posed:
    """Put the leg's ankle on `target`, or as near as its bones allow. The foot keeps its rotation."""
    hip, knee, foot = leg.joints[0], _bone(posed, leg, "Leg"), _bone(posed, leg, "Foot")
    sole = None if foot is None else posed.turns[:, foot]
    socket = posed.positions[:, hip]
    if knee is not None:
        posed = posed.turned(knee, _knee_turn(posed, leg, knee, np.linalg.norm(target - socket, axis=1)))
    posed = posed.turned(hip, swing(ankle_path(posed, leg) - socket, target - socket))
    give = _give(posed, leg, target)
    if knee is not None and foot is not None:
        posed = posed.moved(knee, give / 2).moved(foot, give / 2)
    else:
        posed = posed.moved(next(bone for bone in (foot, knee, hip) if bone is not None), give)
    return posed if foot is None or sole is None else posed.facing(foot, sole)


def _give(posed: Posed, leg: Leg, target: Float[np.ndarray, "frames 3"]) -> Float[np.ndarray, "frames 3"]:
    """The part of the way to `target`, along a leg that points at it, that is left of STRETCH after earlier passes."""
    heads, ankle = posed.anatomy.heads, ankle_path(posed, leg)
    at_rest = replace(posed, turns=np.tile(np.eye(3), (1, len(heads), 1, 1)), positions=heads[None])
    length, reach = _length(at_rest, leg), ankle - posed.positions[:, leg.joints[0]]
    grown, along = _length(posed, leg) - length, reach / (np.linalg.norm(reach, axis=1, keepdims=True) + 1e-12)
    least, most = np.minimum(-STRETCH * length - grown, 0), np.maximum(STRETCH * length - grown, 0)
    return along * np.clip(np.vecdot(target - ankle, along), least, most)[:, None]


def _length(posed: Posed, leg: Leg) -> Float[np.ndarray, " frames"]:
    path = np.concatenate([posed.positions[:, leg.joints[:2]], ankle_path(posed, leg)[:, None]], axis=1)
    return np.linalg.norm(np.diff(path, axis=1), axis=2).sum(axis=1)


def _knee_turn(posed: Posed, leg: Leg, knee: int, wanted: np.ndarray) -> Float[np.ndarray, "frames 3 3"]:
    thigh = posed.positions[:, knee] - posed.positions[:, leg.joints[0]]
    shin = ankle_path(posed, leg) - posed.positions[:, knee]
    upper, lower = np.linalg.norm(thigh, axis=1), np.linalg.norm(shin, axis=1)
    # The thigh's own X is the hinge of a straight leg, which has no plane of its own.
    hinge = np.cross(thigh, shin) + 0.1 * (upper * lower)[:, None] * posed.turns[:, leg.joints[0], :, 0]
    hinge /= np.linalg.norm(hinge, axis=1, keepdims=True) + 1e-12
    bend = np.arctan2(np.sum(np.cross(thigh, shin) * hinge, axis=1), np.sum(thigh * shin, axis=1))

    angles = np.linspace(*KNEE_RANGE, 80)
    lengths = np.sqrt((upper**2 + lower**2)[:, None] + 2 * (upper * lower)[:, None] * np.cos(angles))
    misses = (lengths - wanted[:, None]) / (upper + lower + 1e-9)[:, None]
    costs = misses**2 + (KNEE_DAMPING * (angles - bend[:, None])) ** 2
    # A soft minimum, which changes smoothly from frame to frame.
    shares = np.exp((costs.min(axis=1, keepdims=True) - costs) / (KNEE_DAMPING * 0.1) ** 2)
    return Rotation.from_rotvec(hinge * (shares @ angles / shares.sum(axis=1) - bend)[:, None]).as_matrix()


def _bone(posed: Posed, leg: Leg, part: str) -> int | None:
    named = (bone for bone in leg.joints[1:] if posed.anatomy.parts[bone] in both_sides(part))
    return next(named, None)
