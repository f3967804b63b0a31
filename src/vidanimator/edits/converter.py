"""The colour-weight converter of the VidAnimator paper (section 4.5.2), with the corrections in docs/edits.md."""

import numpy as np
from jaxtyping import Float
from scipy import sparse
from scipy.spatial.distance import cdist

from vidanimator.model.welding import Points, grid_cells

POWER = 1  # p in equation 5
NEAREST = 1e-4  # heights: distances are clamped to this
NARROWEST = 1e-3  # heights: the least bandwidth
MOST_DONORS = 4000  # beyond this, donors that lie close together are pooled
BLOCK = 1024  # rows of distances held at once


def convert(
    targets: Points, donors: Points, donor_weights: Float[np.ndarray, "donors parts"]
) -> Float[np.ndarray, "targets parts"]:
    """Weights for `targets`: a mean of the donors', by nearness and by how crowded each donor's place is."""
    spread = np.sqrt(donors.var(axis=0).mean())
    bandwidth = max(spread * len(donors) ** (-1 / 7), NARROWEST)  # Scott's rule in three dimensions
    donors, donor_weights, counts = _pool(donors, donor_weights, bandwidth)
    # Equations 6 and 7, less the constant factors that equation 3 divides out.
    density = np.concatenate(
        [np.exp(-cdist(block, donors, "sqeuclidean") / (2 * bandwidth**2)) @ counts for block in _blocks(donors)]
    )
    offered = (counts * density)[:, None] * donor_weights
    # Equations 3 to 5.
    sums = np.concatenate([np.maximum(cdist(block, donors), NEAREST) ** -POWER @ offered for block in _blocks(targets)])
    return sums / sums.sum(axis=1, keepdims=True)


def _pool(donors: Points, weights: np.ndarray, bandwidth: float) -> tuple[Points, np.ndarray, np.ndarray]:
    """At most `MOST_DONORS` mean positions and weights, with the number that each stands for."""
    cells, size = np.arange(len(donors)), bandwidth / 16
    while cells.max() >= MOST_DONORS:
        cells, size = grid_cells(donors, size)[1], size * 1.4
    gather = sparse.csr_array((np.ones(len(cells)), (cells, np.arange(len(cells)))))
    counts = gather.sum(axis=1)
    return gather @ donors / counts[:, None], gather @ weights / counts[:, None], counts


def _blocks(points: Points) -> list[Points]:
    return np.split(points, range(BLOCK, len(points), BLOCK))
