import numpy as np
import pytest

from vidanimator.capture.fit.solver import Term, solve_step


@pytest.mark.parametrize("frames", [1, 2, 3, 9])
@pytest.mark.parametrize("fit_shared", [True, False])
def test_a_step_is_the_dense_least_squares_solution(frames, fit_shared):
    random, own, shared, damping = np.random.default_rng(frames), 4, 2, 0.5
    unknowns = frames * own + shared
    terms, targets = [], [np.zeros(unknowns)]
    rows = [np.diag(np.sqrt([damping] * frames * own + [damping * frames] * shared))]
    for stencil in [(1,), (-1, 1), (-1, 3, -3, 1)]:
        values, jacobian = random.normal(size=(frames, 3, 2)), random.normal(size=(frames, 3, 2, own + shared))
        weights = random.uniform(size=(max(frames - len(stencil) + 1, 0), 3, 1))
        terms.append(Term(values, jacobian, weights, stencil))
        dense = np.zeros((frames, 3, 2, unknowns))
        dense[..., -shared:] = jacobian[..., own:]
        for frame in range(frames):
            dense[frame, ..., frame * own : (frame + 1) * own] = jacobian[frame, ..., :own]
        for first, weight in enumerate(weights):
            span = slice(first, first + len(stencil))
            rows.append((weight[..., None] * np.tensordot(stencil, dense[span], 1)).reshape(-1, unknowns))
            targets.append(-(weight * np.tensordot(stencil, values[span], 1)).ravel())
    free = unknowns if fit_shared else frames * own
    expected = np.pad(np.linalg.lstsq(np.vstack(rows)[:, :free], np.concatenate(targets))[0], (0, unknowns - free))
    assert np.append(*solve_step(terms, own, damping, fit_shared)) == pytest.approx(expected)
