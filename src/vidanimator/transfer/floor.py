"""Keeps what is not a foot above the floor: a tail, a belly, a pot."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float

from vidanimator.body.kinematics import lessen_tilt
from vidanimator.transfer.curves import envelope, smoothed
from vidanimator.transfer.posed import Posed
from vidanimator.transfer.reach import ankle_path, reach_for
from vidanimator.transfer.stance import Leg

EASE = 0.06  # seconds over which a lift is smoothed
TILT_EASE = 0.12  # the same, for the hips' lean
TILT_STEPS = 8
SLACK = 0.002  # heights by which a point may dip
UP = np.array([0.0, 1.0, 0.0])


def raise_tail(posed: Posed) -> Posed:
    """Lean the hips less wherever that lifts what they hold off the floor. Spine and legs stay as they are."""
    held = posed.outline([0])
    if not len(held):
        return posed
    eased = np.linspace(0, 1, TILT_STEPS + 1)
    depths = np.stack([-_with_lean(posed, 1 - share).heights(held).min(axis=1) for share in eased], axis=1)
    # Only as far as it helps: upright hips that are still too low must be lifted instead.
    excess = (depths - depths[:, -1:].clip(min=0)).clip(min=0)
    if excess.max() < SLACK * posed.height:
        return posed
    needed = np.clip(excess[:, :-1] / np.maximum(-np.diff(depths, axis=1), 1e-9), 0, 1).mean(axis=1)
    return _with_lean(posed, 1 - envelope(needed, TILT_EASE * posed.fps))


def lift_body(posed: Posed, legs: list[Leg]) -> Posed:
    """Raise the body until nothing is under the floor, leaving the feet where they are while they can reach."""
    stepping = {bone for leg in legs for bone in leg.bones}
    body = posed.outline([bone for bone in range(len(posed.skin.names)) if bone not in stepping])
    depth = -posed.heights(body).min(axis=1, initial=np.inf)
    if depth.max() > SLACK * posed.height:
        targets = [ankle_path(posed, leg) for leg in legs]
        posed = posed.moved(0, np.outer(envelope(depth.clip(min=0), EASE * posed.fps), UP))
        for leg, target in zip(legs, targets, strict=True):
            posed = reach_for(posed, leg, target)
    return posed


def clear_floor(posed: Posed) -> Posed:
    """Shift the whole character by the little that the other steps leave under the floor."""
    depth = -posed.heights(posed.outline(list(range(len(posed.skin.names))))).min(axis=1) - SLACK * posed.height
    return posed.moved(0, np.outer(envelope(depth.clip(min=0), EASE * posed.fps / 2), UP))


def rest_on_floor(posed: Posed, flight: Float[np.ndarray, " frames"]) -> Posed:
    """Put a legless character's lowest point `flight` above the floor."""
    lowest = posed.heights(posed.outline(list(range(len(posed.skin.names))))).min(axis=1)
    return posed.moved(0, np.outer(flight - smoothed(lowest, EASE * posed.fps / 2), UP))


def _with_lean(posed: Posed, kept: float | np.ndarray) -> Posed:
    turns = posed.turns.copy()
    turns[:, 0] = lessen_tilt(turns[:, 0], kept)
    return replace(posed, turns=turns)
