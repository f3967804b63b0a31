"""Gauss-Newton over a clip. A row spans three frames at most, so the normal equations are banded."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from scipy.linalg import solveh_banded
from scipy.linalg.blas import dsbmv

from vidanimator.polish.curves import envelope
from vidanimator.polish.freedoms import SHIFTS, Freedoms
from vidanimator.polish.posed import Posed
from vidanimator.polish.rows import APPROACH, Term, add_rows
from vidanimator.polish.terms.posture import Posture

STEPS, EARLY_STEPS = 11, 2
LARGEST_STEP = 0.35  # radians
STEP_EASE = 0.08  # seconds over which a step is shortened
# Later steps are shorter, or points would go in and out of contact for ever.
DAMPING = (0.1, 3.0)  # levers a radian, in the first step and in the last
CAUTION = 15.0  # further damping of a joint, for each radian that it goes back and forth, as a straight knee will
OVERREACH = 0.1  # the share of that, for each radian by which a step of the body or a leg is too long
LIMIT_WEIGHT = 10.0  # levers for each radian beyond a joint's limit
# Memory is bounded by solving a long clip in stretches. Each continues from the one before, and looks ahead.
STRETCH = 900  # frames
LOOK_AHEAD = 2.0  # seconds
JOIN = 2  # frames that a stretch takes over as they are
FIXED = 1e12  # the squared weight that holds them


def solve(start: Posed, freedoms: Freedoms, posture: Posture, terms: Sequence[Term], late: Sequence[Term]) -> Posed:
    """The pose near `start` in which the terms' squared misses are least. `late` terms join after EARLY_STEPS."""
    schedule = [terms] * EARLY_STEPS + [[*terms, *late]] * (STEPS - EARLY_STEPS)
    values, ahead = np.zeros(freedoms.axes.shape[:2]), round(LOOK_AHEAD * start.fps)
    for first in range(0, max(len(values) - ahead, 1), STRETCH):
        stretch = start.during(slice(max(first - JOIN, 0), first + STRETCH + ahead))
        values[stretch.span] = _solve_stretch(
            stretch, freedoms, posture, schedule, values[stretch.span][: JOIN * (first > 0)]
        )
    return freedoms.apply(start, values)[0]


def _solve_stretch(
    start: Posed,
    freedoms: Freedoms,
    posture: Posture,
    schedule: list[Sequence[Term]],
    given: Float[np.ndarray, "few unknowns"],
) -> Float[np.ndarray, "frames unknowns"]:
    values = np.zeros((len(start.turns), len(freedoms.bones)))
    prior = posture.band(start, freedoms)
    values[: len(given)] = given
    low, high = np.moveaxis(freedoms.limits[start.span], -1, 0)
    band, step, caution = np.empty_like(prior), np.zeros_like(values), np.zeros_like(values)
    for terms, damping in zip(schedule, np.geomspace(*DAMPING, STEPS), strict=True):
        posed, twists = freedoms.apply(start, values)
        band[:] = prior
        gradient = dsbmv(prior.shape[1] - 1, 1.0, prior.T, values.ravel(), lower=1)
        add_rows([rows for term in terms for rows in term.rows(posed)], band, gradient, twists, freedoms.moves)
        beyond = values - values.clip(low, high)
        limiting = (beyond != 0) * (LIMIT_WEIGHT * posture.levers) ** 2
        gradient += (APPROACH * limiting * beyond).ravel()
        limiting[:, SHIFTS:] += ((damping + caution) * posture.levers)[:, SHIFTS:] ** 2
        limiting[: len(given)] = FIXED
        band[:, 0] += limiting.ravel()
        wanted = solveh_banded(band.T, -gradient, overwrite_ab=True, lower=True, check_finite=False)
        wanted = wanted.reshape(values.shape)
        undone = np.sqrt((-wanted * step).clip(min=0))
        undone += OVERREACH * (np.abs(wanted) - LARGEST_STEP).clip(min=0) * (freedoms.limbs == 0)
        caution += CAUTION * envelope(undone.clip(max=LARGEST_STEP), STEP_EASE * start.fps)
        values += (step := _shortened(wanted, freedoms, start.fps))
    return values


def _shortened(step: Float[np.ndarray, "frames unknowns"], freedoms: Freedoms, fps: float) -> np.ndarray:
    """Each limb goes only as far as its linearisation holds."""
    turns, limbs = np.abs(step[:, SHIFTS:]), freedoms.limbs[SHIFTS:]
    largest = np.stack([turns[:, limbs == limb].max(axis=1, initial=0) for limb in range(limbs.max() + 1)], axis=1)
    return step / envelope(np.maximum(largest / LARGEST_STEP, 1), STEP_EASE * fps)[:, freedoms.limbs]
