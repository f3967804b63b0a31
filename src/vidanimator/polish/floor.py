"""Keeps what is not a foot above the floor: a tail, a head, a belly, a pot."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.model.kinematics import lessen_tilt, swing
from vidanimator.model.retargeting.stance import Leg
from vidanimator.polish.curves import envelope, smoothed
from vidanimator.polish.posed import Posed
from vidanimator.polish.reach import ankle_path, overreach, reach_for

EASE = 0.06  # seconds over which a lift is smoothed
TILT_EASE = 0.12  # the same, for the hips' lean
TILT_STEPS = 8
MOST_UNBOWED = 0.7  # of the head's lean, that may be taken out at the waist
SLACK = 0.002  # heights by which a point may dip
UP = np.array([0.0, 1.0, 0.0])


def raise_tail(posed: Posed) -> Posed:
    """Lean the hips less wherever that lifts what they hold off the floor. Spine and legs stay as they are."""
    hips = posed.anatomy.skeleton.hips
    pelvis = posed.anatomy.led_by(hips)

    def eased(share: np.ndarray) -> Posed:
        turns, positions = posed.turns.copy(), posed.positions.copy()
        upright = posed.facing(hips, lessen_tilt(turns[:, hips], 1 - share))
        turns[:, pelvis], positions[:, pelvis] = upright.turns[:, pelvis], upright.positions[:, pelvis]
        return replace(posed, turns=turns, positions=positions)

    return _ease_until_clear(posed, posed.outline(pelvis), eased)


def raise_head(posed: Posed) -> Posed:
    """Bow less wherever a large head would go through the floor."""
    skeleton = posed.anatomy.skeleton
    if not {"Spine", "Head"}.issubset(skeleton.roles):
        return posed
    spine, head = skeleton.index("Spine"), skeleton.index("Head")
    if head not in skeleton.carried_by(spine):
        return posed
    lean = Rotation.from_matrix(swing(posed.turns[:, head, :, 1], UP[None])).as_rotvec()

    def eased(share: np.ndarray) -> Posed:
        return posed.turned(spine, Rotation.from_rotvec(MOST_UNBOWED * share[:, None] * lean).as_matrix())

    return _ease_until_clear(posed, posed.outline(posed.anatomy.led_by(head)), eased)


def lift_body(posed: Posed, legs: list[Leg]) -> Posed:
    """Raise the body until nothing is under the floor, leaving the feet where they are while they can reach."""
    stepping = {bone for leg in legs for bone in leg.bones}
    body = posed.outline([bone for bone in posed.anatomy.body if bone not in stepping])
    depth = -posed.heights(body).min(axis=1, initial=np.inf)
    if depth.max() > SLACK * posed.height:
        targets = [ankle_path(posed, leg) for leg in legs]
        posed = posed.travelled(np.outer(envelope(depth.clip(min=0), EASE * posed.fps), UP))
        for leg, target in zip(legs, targets, strict=True):
            rise = envelope(overreach(posed, leg, target), EASE * posed.fps)
            posed = reach_for(posed, leg, target + np.outer(rise, UP))
    return posed


def clear_floor(posed: Posed) -> Posed:
    """Shift the whole character by the little that the other steps leave under the floor."""
    depth = -posed.heights(posed.outline(posed.anatomy.body)).min(axis=1) - SLACK * posed.height
    return posed.travelled(np.outer(envelope(depth.clip(min=0), EASE * posed.fps / 2), UP))


def rest_on_floor(posed: Posed, flight: Float[np.ndarray, " frames"]) -> Posed:
    """Put a legless character's lowest point `flight` above the floor."""
    lowest = posed.heights(posed.outline(posed.anatomy.body)).min(axis=1)
    return posed.travelled(np.outer(flight - smoothed(lowest, EASE * posed.fps / 2), UP))


def _ease_until_clear(posed: Posed, points: np.ndarray, eased: Callable[[np.ndarray], Posed]) -> Posed:
    """`eased` with the least share, from 0 to 1 in each frame, that keeps `points` above the floor."""
    if posed.heights(points).min(initial=0) > -SLACK * posed.height:
        return posed
    shares = np.linspace(0, 1, TILT_STEPS + 1)[:, None] * np.ones(len(posed.turns))
    depths = np.stack([-eased(share).heights(points).min(axis=1) for share in shares], axis=1)
    # Only as far as it helps: what is still too low must be lifted instead.
    excess = np.minimum.accumulate((depths - depths.min(axis=1, keepdims=True).clip(min=0)).clip(min=0), axis=1)
    needed = np.clip(excess[:, :-1] / np.maximum(-np.diff(depths, axis=1), 1e-9), 0, 1).mean(axis=1)
    return eased(envelope(needed, TILT_EASE * posed.fps))
