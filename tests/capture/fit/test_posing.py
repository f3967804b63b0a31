import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vidanimator.capture.fit.body_model import FREEDOMS, SIZES, Poses
from vidanimator.capture.fit.posing import COLUMNS, PER_FRAME, place_markers, stepped, to_world


def test_the_jacobian_matches_finite_differences():
    random = np.random.default_rng(0)
    angles = random.normal(size=(2, len(FREEDOMS))) * [[0], [0.8]]
    base, sizes = Rotation.random(2, rng=random).as_matrix(), random.uniform(0.8, 1.2, len(SIZES))
    poses = Poses(base, random.normal(size=(2, 3)), angles, np.zeros((2, 3)), sizes, np.array([-0.3, 0.1, 1.5]))

    def world(step):
        moved = stepped(poses, step[None, :PER_FRAME], step[PER_FRAME:])
        return to_world(*place_markers(moved), moved.camera)

    slopes = np.stack([(world(step)[0] - world(-step)[0]) / 2e-6 for step in 1e-6 * np.eye(COLUMNS)], axis=-1)
    assert world(np.zeros(COLUMNS))[1] == pytest.approx(slopes, abs=1e-6)
