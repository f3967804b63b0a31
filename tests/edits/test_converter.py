import math
import tracemalloc

import numpy as np
import pytest

from vidanimator.edits.converter import convert


def slowly(targets, donors, weights):
    """Equations 3 to 7 as the paper writes them, with docs/edits.md's corrections."""
    n = len(donors)
    sigma = math.sqrt(sum(np.var(donors[:, axis]) for axis in range(3)) / 3)
    h = max(sigma * n ** (-1 / 7), 1e-3)

    def kernel(u):
        return math.exp(-(u**2) / (2 * h**2)) / math.sqrt(2 * math.pi * h**2)

    eta = [sum(kernel(math.dist(xi, xj)) for xj in donors) / n for xi in donors]
    rows = []
    for x in targets:
        gamma = [1 / max(math.dist(x, xi), 1e-4) ** 1 for xi in donors]
        total = sum(g * e * w for g, e, w in zip(gamma, eta, weights, strict=True))
        rows.append(total / sum(total))
    return np.array(rows)


@pytest.mark.parametrize("donors", [1, 2, 60])
def test_matches_the_equations(donors):
    rng = np.random.default_rng(donors)
    points, weights = rng.normal(0, 0.1, (donors, 3)), rng.dirichlet(np.full(22, 0.2), donors)
    targets = np.concatenate([rng.normal(0, 0.3, (15, 3)), points[:1]])  # the last lies on a donor
    assert np.allclose(convert(targets, points, weights), slowly(targets, points, weights), atol=1e-12)


def test_a_lone_donor_counts_for_less_than_one_in_a_crowd():
    crowd = np.random.default_rng(0).normal([1, 0, 0], 0.01, (50, 3))
    donors, weights = np.concatenate([crowd, [[-1, 0, 0]]]), np.eye(2)[[0] * 50 + [1]]
    by_distance_alone = 1 / 51
    assert convert(np.zeros((1, 3)), donors, weights)[0, 1] < by_distance_alone / 20


def test_many_donors_are_pooled_with_little_change(monkeypatch):
    rng = np.random.default_rng(0)
    donors, targets = rng.normal(0, 0.1, (6000, 3)), rng.normal(0, 0.2, (200, 3))
    weights = np.exp(10 * donors) / np.exp(10 * donors).sum(axis=1, keepdims=True)
    pooled = convert(targets, donors, weights)
    monkeypatch.setattr("vidanimator.edits.converter.MOST_DONORS", 10_000)
    assert 0 < np.abs(pooled - convert(targets, donors, weights)).max() < 0.01


def test_memory_does_not_grow_with_selection_times_donors():
    rng = np.random.default_rng(0)
    targets, donors = rng.random((20_000, 3)), rng.random((50_000, 3))
    tracemalloc.start()
    convert(targets, donors, np.full((len(donors), 22), 1 / 22))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6  # every distance at once would take 8 GB
