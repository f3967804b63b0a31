import numpy as np
import pytest

from vidanimator.model.mesh import linear_to_srgb
from vidanimator.render.raster.kernel import kernel
from vidanimator.render.raster.lanes import bits, integers, load4, load16, mix, repeated, store, total, where
from vidanimator.render.raster.srgb import encode


@kernel
def exercise(a, b, results):
    x, y = load16(a, 1), load16(b, 0)
    store(results, 0, where(x > y, 1 - x, mix(x, y, 0.25) / 2))
    store(results, 16, total(x) * repeated(load4(b, 2)) + y[5])
    store(results, 32, integers(10 * x) - 1)
    return bits((x > y) & (y >= 0))


def test_lanes_work_as_numpy_does():
    a, y = (np.random.default_rng(count).normal(size=count).astype("f4") for count in (17, 16))
    x, mask = a[1:], exercise(a, y, results := np.zeros((3, 16)))
    assert mask == 2 ** np.arange(16) @ ((x > y) & (y >= 0))
    assert results[0] == pytest.approx(np.where(x > y, 1 - x, (3 * x + y) / 8), abs=1e-5)
    assert results[1] == pytest.approx((x.reshape(4, 4).sum(axis=1) * y[2:6]).repeat(4) + y[5], abs=1e-5)
    assert results[2].tolist() == (np.trunc(10 * x) - 1).tolist()


def test_light_is_encoded_to_the_nearest_level():
    light = np.ones((1, 4000, 4), np.float32)
    light[0, :, :3] = np.linspace(0, 1.1, 4000)[:, None] ** 3
    encode(light / 2, pixels := np.zeros(light.shape, np.uint8))
    assert np.abs(pixels[..., :3] - 255 * linear_to_srgb(light[..., :3].clip(max=1))).max() < 0.6
    assert (pixels[..., 3] == 128).all()
