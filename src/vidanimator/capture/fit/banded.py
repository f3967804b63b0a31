"""The solver's compiled loops: building a banded system with a border, and solving with its Cholesky factor.

Row `k` of a band holds the symmetric matrix's entries from the diagonal on. Transposed, that is LAPACK's lower band.
"""

import numpy as np

from vidanimator.model.compiling import compiled


@compiled(fastmath=True)
def add_products(blocks: np.ndarray, first: int, jacobian: np.ndarray, couplings: np.ndarray) -> None:
    """Add `J[f]ᵀ diag(couplings[lag, f]) J[f + lag]` to `blocks[f - first, lag]`. A single `J` serves every frame.

    A row of `J` is mostly zeros, since few unknowns move one marker, so this is several times as quick as BLAS.
    """
    lags, frames, rows = couplings.shape
    last, columns = len(jacobian) - 1, jacobian.shape[2]
    for frame in range(first, min(first + len(blocks), frames)):
        for lag in range(min(lags, frames - frame)):
            block, here, there = (
                blocks[frame - first, lag],
                jacobian[min(frame, last)],
                jacobian[min(frame + lag, last)],
            )
            for row in range(rows):
                coupling = couplings[lag, frame, row]
                if coupling != 0:
                    for i in range(columns):
                        if here[row, i] != 0:
                            factor = coupling * here[row, i]
                            for j in range(columns):
                                block[i, j] += factor * there[row, j]


@compiled(fastmath=True)
def place_blocks(blocks: np.ndarray, first: int, band: np.ndarray, border: np.ndarray, corner: np.ndarray) -> None:
    """Sort the blocks' entries by whether they join frames' own unknowns, shared ones, or one of each."""
    frames, own, shared = border.shape
    for frame in range(first, min(first + len(blocks), frames)):
        for lag in range(min(blocks.shape[1], frames - frame)):
            block = blocks[frame - first, lag]
            for i in range(own):
                skipped = 0 if lag else i
                source, target = block[i, skipped:own], band[frame * own + i, lag * own + skipped - i :]
                for j in range(len(source)):
                    target[j] = source[j]
                for j in range(shared):
                    border[frame, i, j] += block[i, own + j]
                    border[frame + lag, i, j] += block[own + j, i] if lag else 0.0
            for i in range(shared):
                for j in range(shared):
                    corner[i, j] += block[own + i, own + j] + (block[own + j, own + i] if lag else 0.0)


@compiled(fastmath=True)
def solve_forward(factor: np.ndarray, sides: np.ndarray) -> None:
    """Replace each row `b` of `sides` with `L⁻¹b`. LAPACK would read the whole factor from memory once for each."""
    for k in range(len(factor)):
        column = factor[k, 1 : len(factor) - k]
        for side in range(len(sides)):
            value, rest = sides[side, k] / factor[k, 0], sides[side, k + 1 :]
            sides[side, k] = value
            for j in range(len(column)):
                rest[j] -= value * column[j]


@compiled(fastmath=True)
def solve_backward(factor: np.ndarray, side: np.ndarray) -> None:
    """Replace `side` with `L⁻ᵀ side`."""
    for k in range(len(factor) - 1, -1, -1):
        column, rest, total = factor[k, 1 : len(factor) - k], side[k + 1 :], side[k]
        for j in range(len(column)):
            total -= column[j] * rest[j]
        side[k] = total / factor[k, 0]
