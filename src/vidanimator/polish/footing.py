"""Feet that stay where they are put, on the character's own proportions, and on the floor."""

import numpy as np
from jaxtyping import Float
from scipy import sparse
from scipy.sparse.linalg import splu

from vidanimator.model.human.contacts import Contacts
from vidanimator.model.retargeting.stance import Leg
from vidanimator.polish.curves import differences, envelope, smoothed
from vidanimator.polish.posed import Posed
from vidanimator.polish.reach import ankle_path, overreach, reach_for
from vidanimator.polish.settings import PolishSettings

PASSES = 3  # a sole is skinned to more than one bone, so moving it is measured and repeated
SOLE_DEPTH = 0.004  # heights above a sole's lowest point over which points share in bearing weight
# The slide solve's time scales, in seconds, each against 1 for a foot's distance from its place under the body.
BODY_EASE = 0.16  # on the acceleration of the body's correction
BODY_HOME = 0.03  # on the body's distance from its path
BODY_RISE = 0.06  # seconds over which the body's height is smoothed


def place_feet(
    posed: Posed,
    legs: list[Leg],
    contacts: Contacts,
    scale: float,
    treadmill: Float[np.ndarray, "frames 3"],
    settings: PolishSettings,
) -> Posed:
    """`feet` stops still feet from sliding; `floor` gives each sole the human's clearance, times `scale`."""
    soles = [posed.outline(leg.bones) for leg in legs]
    sides = [leg.side for leg in legs]
    for number in range(PASSES):
        points = [posed.points(sole) for sole in soles]
        shifts, body = np.zeros((len(posed.turns), len(legs), 3)), np.zeros((len(posed.turns), 3))
        if settings.feet and len(posed.turns) > 2:
            slips = np.stack([_slip(each + treadmill[:, None], posed.height) for each in points], axis=1)
            shifts[..., ::2], body[:, ::2] = _hold(slips, contacts.still[:-1, sides], posed.fps, settings)
        if settings.floor:
            lowest = np.stack([each[..., 1].min(axis=1) for each in points], axis=1)
            shifts[..., 1] = scale * contacts.clearance[:, sides] - lowest
        targets = np.stack([ankle_path(posed, leg) for leg in legs], axis=1) + shifts
        if number == 0:
            if settings.floor:
                bearing = np.exp(-contacts.clearance[:, sides] / 0.03) + 1e-9
                body[:, 1] = smoothed(np.average(shifts[..., 1], 1, bearing), BODY_RISE * posed.fps)
            posed = posed.travelled(body)
            drops = np.max([overreach(posed, leg, targets[:, column]) for column, leg in enumerate(legs)], axis=0)
            posed = posed.travelled(np.outer(envelope(drops, BODY_RISE * posed.fps), [0, -1, 0]))
        for leg, target in zip(legs, targets.swapaxes(0, 1), strict=True):
            posed = reach_for(posed, leg, target)
    return posed


def _slip(points: Float[np.ndarray, "frames points 3"], height: float) -> Float[np.ndarray, "steps 2"]:
    """How far the part of a sole that bears weight moves across the floor, from each frame to the next."""
    middle = (points[1:, :, 1] + points[:-1, :, 1]) / 2
    bearing = np.exp((middle.min(axis=1, keepdims=True) - middle) / (SOLE_DEPTH * height))
    return np.einsum("fp,fpx->fx", bearing / bearing.sum(axis=1, keepdims=True), np.diff(points[..., ::2], axis=0))


def _hold(
    slips: Float[np.ndarray, "steps legs 2"],
    still: Float[np.ndarray, "steps legs"],
    fps: float,
    settings: PolishSettings,
) -> tuple[Float[np.ndarray, "frames legs 2"], Float[np.ndarray, "frames 2"]]:
    """The smooth shifts of each foot and of the body that cancel still feet's slips, by least squares."""
    frames, legs = len(slips) + 1, slips.shape[1]
    speed, acceleration = differences(frames, 1) * fps, differences(frames, 2) * fps**2
    feet = sparse.eye_array(legs, legs + 1)
    grip = sparse.diags_array(settings.foot_grip * still.ravel() ** 3)
    standing = grip @ sparse.kron(speed, feet)
    spread = np.column_stack([np.eye(legs), -np.ones(legs)])
    rows = sparse.vstack(
        [
            standing,
            sparse.kron(sparse.eye_array(frames), np.vstack([spread, BODY_HOME * np.eye(legs + 1)[-1]])),
            sparse.kron(acceleration, np.diag([settings.foot_smoothing**2] * legs + [BODY_EASE**2])),
        ]
    )
    wanted = standing.T @ (grip @ (-fps * slips.reshape(-1, 2)))
    shifts = splu((rows.T @ rows).tocsc(), "NATURAL").solve(wanted).reshape(frames, legs + 1, 2)
    return shifts[:, :-1], shifts[:, -1]
