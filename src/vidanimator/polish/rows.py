"""What a term gives the solver: rows of a linearised least-squares problem."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from jaxtyping import Float, Int

from vidanimator.model.compiling import compiled
from vidanimator.polish.posed import Posed

# The share of its depth by which a step lifts a point out of a solid. One that came right out would lose its row, and
# fall all the way back in the next step.
APPROACH = 0.75
LEAST_SHARE = 0.02  # of a point's skin weight, below which a joint counts as not moving it


@dataclass(frozen=True)
class Rows:
    """Each row is a miss in metres, times its weight. Its slope is its wrench times an unknown's twist."""

    frames: Int[np.ndarray, " rows"]  # within the stretch that is being solved
    bones: Float[np.ndarray, "rows bones"]  # the skin weights of what moves, less those of what it is measured from
    wrenches: Float[np.ndarray, "rows lags 6"]  # torque about the origin, then force: in its frame, and in the next
    misses: Float[np.ndarray, " rows"]

    @staticmethod
    def along(
        frames: np.ndarray, bones: np.ndarray, points: np.ndarray, ways: np.ndarray, misses: np.ndarray
    ) -> "Rows":
        """Each point lies too far along its way. A way's length is its row's weight, which `misses` include."""
        ways = np.broadcast_to(ways, points.shape)
        wrenches = np.concatenate([np.cross(points, ways), ways], axis=-1)
        return Rows(frames, bones, wrenches if wrenches.ndim == 3 else wrenches[:, None], misses)

    @staticmethod
    def shifts(
        frames: np.ndarray, bones: np.ndarray, points: np.ndarray, offsets: np.ndarray, weights: np.ndarray
    ) -> "Rows":
        """Each point lies off its target by its offset."""
        ways = np.kron(weights[:, None], np.eye(3))
        frames, bones, points = (np.repeat(each, 3, axis=0) for each in (frames, bones, points))
        return Rows.along(frames, bones, points, ways, (offsets * weights[:, None]).ravel())

    @staticmethod
    def turns(frames: np.ndarray, bones: np.ndarray, vectors: np.ndarray, levers: np.ndarray) -> "Rows":
        """Each is turned off its target by a rotation vector, which counts for a lever's metres a radian."""
        wrenches = np.kron(levers[:, None], np.eye(3, 6))[:, None]
        return Rows(np.repeat(frames, 3), np.repeat(bones, 3, axis=0), wrenches, (vectors * levers[:, None]).ravel())


class Term(Protocol):
    def rows(self, posed: Posed) -> Iterator[Rows]:
        """Its misses in this pose, and their slopes."""


def add_rows(
    rows: Iterable[Rows], band: np.ndarray, gradient: np.ndarray, twists: np.ndarray, moves: np.ndarray
) -> None:
    """Add JᵀJ to a band whose row k starts at the diagonal, and Jᵀ times the misses to the gradient."""
    by_lags = defaultdict(list)
    for each in rows:
        by_lags[each.wrenches.shape[1]].append((each.frames, each.bones, each.wrenches, each.misses))
    for alike in by_lags.values():
        frames, bones, wrenches, misses = (np.concatenate(column) for column in zip(*alike, strict=True))
        # In order of time, so that the band passes through the processor's cache once.
        _accumulate(band, gradient, twists, np.argsort(frames, kind="stable"), frames, bones @ moves, wrenches, misses)


@compiled(fastmath=True)
def _accumulate(
    band: np.ndarray,
    gradient: np.ndarray,
    twists: np.ndarray,
    order: np.ndarray,
    frames: np.ndarray,
    follows: np.ndarray,
    wrenches: np.ndarray,
    misses: np.ndarray,
) -> None:
    unknowns, lags = twists.shape[1], wrenches.shape[1]
    columns, slopes = np.empty(lags * unknowns, np.int64), np.empty(lags * unknowns)
    for row in order:
        count = 0
        for lag in range(lags):
            frame = frames[row] + lag
            for unknown in range(unknowns):
                if abs(follows[row, unknown]) > LEAST_SHARE:
                    slope = 0.0
                    for axis in range(6):
                        slope += twists[frame, unknown, axis] * wrenches[row, lag, axis]
                    columns[count], slopes[count] = frame * unknowns + unknown, slope * follows[row, unknown]
                    count += 1
        for i in range(count):
            first, slope = columns[i], slopes[i]
            gradient[first] += slope * misses[row]
            for j in range(i, count):
                band[first, np.uint64(columns[j] - first)] += slope * slopes[j]
