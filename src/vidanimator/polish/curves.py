"""Smooth curves over a clip's frames, from which targets are made so that they add no pops."""

import numpy as np
from jaxtyping import Float
from scipy import ndimage


def smoothed(values: Float[np.ndarray, "frames ..."], frames: float) -> Float[np.ndarray, "frames ..."]:
    return ndimage.gaussian_filter1d(values, frames, axis=0, mode="nearest")


def envelope(values: Float[np.ndarray, "frames ..."], frames: float) -> Float[np.ndarray, "frames ..."]:
    """A smooth curve that is never below `values`, and that leaves them for about `frames` around a peak."""
    reach = max(round(2 * frames), 1)
    widened = ndimage.maximum_filter1d(values, 2 * reach + 1, axis=0, mode="nearest")
    return ndimage.gaussian_filter1d(widened, frames, axis=0, mode="nearest", radius=reach)


def soft_least(values: Float[np.ndarray, "*batch n"], width: float) -> Float[np.ndarray, "*batch n"]:
    """Shares that sum to 1, and that go to the values within about `width` of the least."""
    shares = np.exp((values.min(axis=-1, keepdims=True) - values) / width)
    return shares / shares.sum(axis=-1, keepdims=True)
