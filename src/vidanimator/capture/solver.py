"""Robust least squares over a clip, in time proportional to its length.

Each frame has its own unknowns, and the clip has a few more. A term ties only neighbouring frames, so the normal
equations are a band with a thin border: a banded Cholesky solves the first, and a Schur complement the second.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from jaxtyping import Float
from scipy.linalg import solveh_banded

State = TypeVar("State")
Step = tuple[Float[np.ndarray, "frames per_frame"], Float[np.ndarray, " shared"]]

FIRST_DAMPING = 30.0  # cost for each squared radian or metre of a step, in each frame
LEAST_DAMPING = 0.3
SETTLED = 2e-3  # the share of the cost that a step must save for another to be taken


@dataclass(frozen=True)
class Term:
    """Residuals `weights * sum(stencil[k] * values[frame + k])`, which should be about 1 in length or less."""

    values: Float[np.ndarray, "frames items axes"]
    jacobian: Float[np.ndarray, "#frames items axes columns"]
    weights: Float[np.ndarray, "#spans #items #axes"] | float
    stencil: tuple[float, ...] = (1.0,)
    outlier: float | None = None  # the length beyond which a residual pulls less and less (Cauchy's loss)

    def differences(self) -> Float[np.ndarray, "spans items axes"]:
        spans = max(len(self.values) - len(self.stencil) + 1, 0)
        return np.sum([factor * self.values[k : k + spans] for k, factor in enumerate(self.stencil)], axis=0)

    def cost(self) -> float:
        squares = np.sum((self.weights * self.differences()) ** 2, axis=-1)
        return float(np.sum(squares if self.outlier is None else self.outlier**2 * np.log1p(squares / self.outlier**2)))


def minimise(
    state: State,
    terms_of: Callable[[State], list[Term]],
    stepped: Callable[[State, np.ndarray, np.ndarray], State],
    per_frame: int,
    steps: int,
    fit_shared: bool,
) -> State:
    """Levenberg-Marquardt, with the robust losses by reweighting."""
    terms, damping = terms_of(state), FIRST_DAMPING
    cost = sum(term.cost() for term in terms)
    for _ in range(steps):
        trial = stepped(state, *solve_step(terms, per_frame, damping, fit_shared))
        trial_terms = terms_of(trial)
        saved = cost - sum(term.cost() for term in trial_terms)
        if saved > 0:
            state, terms, cost, damping = trial, trial_terms, cost - saved, max(damping / 3, LEAST_DAMPING)
        else:
            damping = max(10 * damping, FIRST_DAMPING)
        if 0 <= saved < SETTLED * cost:
            break
    return state


def solve_step(terms: list[Term], per_frame: int, damping: float, fit_shared: bool) -> Step:
    blocks, gradient = _normal_equations(terms)
    lags, frames, columns, _ = blocks.shape
    own, shared = slice(per_frame), slice(per_frame, None)
    blocks[0] += damping * np.eye(columns)

    # LAPACK's lower band: for each unknown, the entries from the diagonal down.
    rows = np.zeros((frames, per_frame, (lags + 1) * per_frame))
    rows[..., : lags * per_frame] = blocks[..., own, own].transpose(1, 2, 0, 3).reshape(frames, per_frame, -1)
    band = np.stack([rows[:, row, row : row + lags * per_frame] for row in range(per_frame)], axis=1)
    border, corner = blocks[..., own, shared].sum(axis=0), blocks[..., shared, shared].sum(axis=(0, 1))
    for lag in range(1, lags):
        border[lag:] += blocks[lag, :-lag, shared, own].swapaxes(1, 2)
        corner += blocks[lag, :, shared, shared].sum(axis=0).T

    border = border.reshape(frames * per_frame, -1)
    right = np.column_stack([-gradient[:, own].ravel(), *([border] if fit_shared else [])])
    band = band.reshape(frames * per_frame, -1)[:, : frames * per_frame].T
    solved = solveh_banded(band, right, overwrite_ab=True, lower=True, check_finite=False)
    if not fit_shared:
        return solved.reshape(frames, per_frame), np.zeros(len(corner))
    reduced = border.T @ solved
    shared_step = np.linalg.solve(corner - reduced[:, 1:], -gradient[:, shared].sum(axis=0) - reduced[:, 0])
    return (solved[:, 0] - solved[:, 1:] @ shared_step).reshape(frames, per_frame), shared_step


def _normal_equations(
    terms: list[Term],
) -> tuple[Float[np.ndarray, "lags frames columns columns"], Float[np.ndarray, "frames columns"]]:
    """The Hessian's block between each frame and the one `lag` after it, and the gradient."""
    frames, columns = len(terms[0].values), terms[0].jacobian.shape[-1]
    blocks = np.zeros((max(len(term.stencil) for term in terms), frames, columns, columns))
    gradient = np.zeros((frames, columns))
    for term in terms:
        differences = term.differences()
        if not (spans := len(differences)):
            continue
        weights = np.broadcast_to(np.square(term.weights), differences.shape)
        if term.outlier is not None:
            weights = weights / (1 + np.sum(weights * differences**2, axis=-1, keepdims=True) / term.outlier**2)
        weights, differences = weights.reshape(spans, -1), differences.reshape(spans, -1)
        rows = weights.shape[1]
        jacobian = np.broadcast_to(term.jacobian.reshape(-1, rows, columns), (frames, rows, columns))
        pull = np.zeros((frames, rows))
        for lag, factor in enumerate(term.stencil):
            pull[lag : lag + spans] += factor * weights * differences
            coupling = np.zeros((frames - lag, rows))
            for k in range(len(term.stencil) - lag):
                coupling[k : k + spans] += term.stencil[k] * term.stencil[k + lag] * weights
            blocks[lag, : frames - lag] += jacobian[: frames - lag].swapaxes(1, 2) @ (
                coupling[..., None] * jacobian[lag:]
            )
        gradient += (pull[:, None] @ jacobian)[:, 0]
    return blocks, gradient
