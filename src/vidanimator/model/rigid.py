"""Each part's rigid motion, fitted to a moving mesh."""

import numpy as np
from jaxtyping import Float

Points = Float[np.ndarray, "points 3"]
Frames = Float[np.ndarray, "frames points 3"]
Transforms = Float[np.ndarray, "frames parts 3 4"]


def fit_rigid(
    rest: Points,
    posed: Frames,
    weights: Float[np.ndarray, " points"],
    prior: Float[np.ndarray, "frames 3 3"] | float = 0.0,
) -> Float[np.ndarray, "frames 3 4"]:
    """The rotation and shift that bring `rest` nearest to each frame (Kabsch).

    `prior` is a rotation times a squared length, towards which the answer leans where the points leave it open.
    """
    shares = weights / weights.sum()
    start, end = shares @ rest, shares @ posed
    left, _, right = np.linalg.svd(posed.swapaxes(1, 2) @ ((rest - start) * shares[:, None]) + prior)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    turns = left @ right
    return np.concatenate([turns, (end - turns @ start)[..., None]], axis=2)


def apply_rigid(transforms: Float[np.ndarray, "frames 3 4"], points: Points) -> Frames:
    return points @ transforms[..., :3].swapaxes(1, 2) + transforms[:, None, :, 3]
