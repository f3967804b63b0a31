"""Where each point of one frame's background lies in another frame, also behind the people in it.

The camera's turn gives a first guess. Patches of the background are then tracked (Lucas and Kanade), and what the guess
misses there, such as the floor's parallax, is spread between them. That is repeated until they agree.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from jaxtyping import Float, UInt8

from vidanimator.capture.detect.frames import shrunk
from vidanimator.capture.plate.flows import Flow, carried

PATCHES = 280
FEWEST = 12  # that must be matched: with fewer, the wall is blank and the guess stands
ROUNDS = 4
# Lengths are pixels of the small copy.
WINDOW = 15
STILL = 0.12  # a camera that moves less is taken not to have, which keeps the picture sharp
SETTLED = 1.0
SPREAD = (90.0, 16.0)  # across and down: a room's depth changes far more from row to row than along one
STIFFNESS = (0.02, 0.1)  # against a slope across and down, in squared spreads
GRID = 16
MISMATCH = 13.0  # grey levels between two views beyond which they are not of one place, as across a cut


@dataclass(frozen=True)
class View:
    pixels: UInt8[np.ndarray, "height width 4"]  # `factor` times the size of the rest
    people: UInt8[np.ndarray, "rows columns"]  # 1 where anybody is
    rays: Float[np.ndarray, "3 3"]  # from a small pixel to a direction that is the same for all frames

    @property
    def factor(self) -> int:
        return len(self.pixels) // len(self.people)

    @cached_property
    def small(self) -> UInt8[np.ndarray, "rows columns 4"]:
        return shrunk(self.pixels, self.factor)

    @cached_property
    def grey(self) -> np.ndarray:
        return cv2.cvtColor(self.small, cv2.COLOR_RGBA2GRAY)

    @cached_property
    def shunned(self) -> np.ndarray:
        """Where a patch would take in somebody."""
        return cv2.dilate(self.people, np.ones((WINDOW - 4, WINDOW - 4), np.uint8))

    @cached_property
    def patches(self) -> Float[np.ndarray, "patches 2"]:
        """Evenly spread, where nobody is."""
        step = max(round((self.people.size / PATCHES) ** 0.5), 2)
        return (
            np.argwhere(self.shunned[step // 2 :: step, step // 2 :: step] == 0)[:, ::-1] * step + step // 2
        ).astype("f4")

    def guess(self, other: "View") -> Float[np.ndarray, "3 3"]:
        """The homography to the other's small pixels that the camera's turn gives."""
        return np.linalg.solve(other.rays, self.rays)


def align(view: View, other: View) -> Flow | None:
    """None if the other does not show the same place."""
    rows, columns = view.grey.shape
    nodes = _nodes(rows, columns)
    coarse = (_mapped(view.guess(other), nodes) - nodes).astype(np.float32)

    def everywhere() -> Flow:
        return np.ascontiguousarray(
            cv2.resize(coarse, None, fx=GRID, fy=GRID)[GRID : GRID + rows, GRID : GRID + columns]
        )

    is_still = np.abs(coarse).max() < 2 * STILL and _quantile(cv2.absdiff(view.grey, other.grey)[::3, ::3], 0.5) <= 1
    flow = np.zeros((rows, columns, 2), np.float32) if is_still else everywhere()
    for _ in range(0 if is_still else ROUNDS):
        if len((matched := _misses(view, other, flow))[0]) < FEWEST:
            break
        points, misses = matched
        if _quantile(np.hypot(*(flow[*points.astype(int).T[::-1]] + misses).T), 0.7) < STILL:
            flow = np.zeros_like(flow)
            break
        step = _spread(points, misses, nodes)
        coarse = step + carried(coarse, step / GRID)
        flow = everywhere()
        # By the step, since patches that are tracked wrongly would never settle.
        if _quantile(np.hypot(*step[*(points / GRID + 1).astype(int).T[::-1]].T), 0.85) < SETTLED:
            break
    return flow if _agree(view, other, flow) else None


@cache
def _nodes(rows: int, columns: int) -> Float[np.ndarray, "rows columns 2"]:
    """The places, GRID apart and reaching past every side, at which a flow is fitted."""
    counts = np.meshgrid(*(np.arange(side // GRID + 3, dtype=np.float32) for side in (columns, rows)))
    return (np.stack(counts, axis=-1) - 0.5) * GRID - 0.5


def _agree(view: View, other: View, flow: Flow) -> bool:
    """Judged by every third pixel each way."""
    y, x = np.ogrid[: len(flow) : 3, : flow.shape[1] : 3]
    across, down = flow[::3, ::3, 0] + x.astype(np.float32), flow[::3, ::3, 1] + y.astype(np.float32)
    common = (cv2.remap(other.people, across, down, cv2.INTER_NEAREST, borderValue=1) | view.people[::3, ::3]) == 0
    theirs = cv2.remap(other.grey, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    apart = (view.grey[::3, ::3].astype(np.int16) - theirs)[common]
    return len(apart) >= FEWEST and _quantile(np.abs(apart - _quantile(apart, 0.5)), 0.5) < MISMATCH


def _quantile(values: np.ndarray, share: float) -> float:
    """NumPy's own takes longer to start than to work."""
    rank = round(share * (values.size - 1))
    return float(np.partition(values, rank, axis=None)[rank])


def _misses(view: View, other: View, flow: Flow) -> tuple[np.ndarray, np.ndarray]:
    """The patches that can be tracked, and how far from where the flow puts them they are found."""
    ours, hidden = view.patches, carried(other.shunned, flow, 1)
    if not len(ours := ours[hidden[*ours.astype(int).T[::-1]] == 0]):
        return ours, ours
    theirs, found, errors = cv2.calcOpticalFlowPyrLK(
        view.grey,
        carried(other.grey, flow),
        ours,
        ours.copy(),
        winSize=(WINDOW, WINDOW),
        maxLevel=2,
        criteria=(3, 12, 0.03),
    )
    theirs, errors = np.nan_to_num(theirs.reshape(-1, 2)), np.where(found.ravel(), errors.ravel(), np.inf)
    clear = hidden[*theirs.clip(0, np.subtract(hidden.shape[::-1], 1)).astype(int).T[::-1]] == 0
    good = clear & np.isfinite(errors) & (errors < 3 * _quantile(errors, 0.5) + 2)
    return ours[good], (theirs - ours)[good]


def _spread(points: np.ndarray, misses: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """At each node, from a plane through the nearest misses. One that disagrees with its neighbours does not count."""
    points = points / SPREAD
    basis = np.column_stack([np.ones(len(points)), points])
    products = np.hstack([(basis[:, :, None] * each[:, None]).reshape(len(basis), -1) for each in (basis, misses)])

    def closeness(places: np.ndarray) -> np.ndarray:
        across, down = (np.subtract.outer(a, b, dtype=np.float32) for a, b in zip(places.T, points.T, strict=True))
        return np.square(np.square(3 / (3 + across * across + down * down)))

    def fitted(places: np.ndarray, weights: np.ndarray, trust: np.ndarray) -> np.ndarray:
        sums = weights @ (trust[:, None] * products)
        total, x, y, _, xx, xy, _, _, yy = sums[:, :9, None].swapaxes(0, 1)
        (x, y), (mean, along_x, along_y) = (x / total, y / total), sums[:, 9:].reshape(-1, 3, 2).swapaxes(0, 1) / total
        # The slopes, by least squares about the weighted mean, and held back where the misses do not settle them.
        xx, xy, yy = xx / total - x * x + STIFFNESS[0], xy / total - x * y, yy / total - y * y + STIFFNESS[1]
        along_x, along_y, dx, dy = along_x - x * mean, along_y - y * mean, places[:, :1] - x, places[:, 1:] - y
        return mean + (dx * (yy * along_x - xy * along_y) + dy * (xx * along_y - xy * along_x)) / (xx * yy - xy * xy)

    trust, among, places = np.ones(len(points)), closeness(points), nodes.reshape(-1, 2) / SPREAD
    for tolerance in 3.0, 1.0:
        trust = 1 / (1 + np.sum((misses - fitted(points, among, trust)) ** 2, axis=1) / tolerance**2) ** 2
    return fitted(places, closeness(places), trust).reshape(nodes.shape).astype(np.float32)


def _mapped(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return (mapped[..., :2] / np.where(np.abs(mapped[..., 2:]) > 1e-6, mapped[..., 2:], 1e-6)).clip(-1e4, 1e4)
