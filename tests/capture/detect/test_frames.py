import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

from vidanimator.capture.detect.blazepose import Crop
from vidanimator.capture.detect.frames import Frame

NOISE = gaussian_filter(np.random.default_rng(0).normal(128, 900, (240, 360, 4)), (6, 6, 0))
STORED = NOISE.clip(0, 255).astype("u1")


def shown(quarters):
    return Image.fromarray(STORED[..., :3]).rotate(90 * quarters, expand=True)


@pytest.mark.parametrize("quarters", range(4))
def test_a_reduced_frame_is_pillows(quarters):
    frame = Frame(STORED, quarters)
    assert frame.size == shown(quarters).size
    assert np.abs(frame.reduced(6) - np.array(shown(quarters).reduce(6), int)).max() <= 1


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("side", [50, 140])
def test_a_square_is_pillows_and_mirrors(quarters, side):
    crop, size = Crop(np.array([110.0, 130.0]), side, 0.4), 64
    matrix = np.column_stack([crop.axes.T * side / size, crop.to_frame(np.zeros(2))])
    expected = shown(quarters).transform((size, size), Image.AFFINE, tuple(matrix.flat), Image.BILINEAR)
    square = crop.cut(Frame(STORED, quarters), size)
    assert np.abs(255 * square - expected).mean() < 1
    assert crop.cut(Frame(STORED, quarters), size, mirrored=True) == pytest.approx(square[:, ::-1], abs=1e-5)


def test_a_square_is_black_outside_the_frame():
    white = Frame(np.full((40, 40, 4), 255, "u1"))
    assert Crop(np.array([0.0, 20.0]), 32).cut(white, 8)[0, :, 0] == pytest.approx([0] * 4 + [1] * 4)
    assert not Crop(np.array([900.0, -900.0]), 300).cut(white, 8).any()


def test_a_square_may_shrink_the_frame_many_times():
    white = Frame(np.full((200, 200, 4), 255, "u1"))
    assert Crop(np.array([100.0, 100.0]), 190).cut(white, 4) == pytest.approx(1)
