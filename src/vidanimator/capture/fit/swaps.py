"""Repairs frames in which the model took left for right."""

import numpy as np
from jaxtyping import Bool, Float

from vidanimator.capture.landmarks import TWIN, both

# Distrusting the model for one second costs as much as every limb jumping this many metres once.
SWAP_COST = 0.6
LONGEST_LINK = 0.15  # seconds between frames beyond which continuity says nothing

_LIMBS = both("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_LEGS = both("knee", "ankle", "heel", "toe")


def repair_swaps(
    times: Float[np.ndarray, " frames"],
    image: Float[np.ndarray, "frames 33 2"],
    world: Float[np.ndarray, "frames 33 3"],
    visibility: Float[np.ndarray, "frames 33"],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The landmarks with the labelling that moves least: first of the whole body, then of the legs alone."""
    legs_swapped = np.arange(len(TWIN))
    legs_swapped[_LEGS] = TWIN[_LEGS]
    # A person taken to face the other way has their depths reversed as well as their sides.
    for order, depth, judged in ((TWIN, -1, _LIMBS), (legs_swapped, 1, _LEGS)):
        other = world[:, order] * [1, 1, depth]
        swap = _best_swaps(times, world[:, judged], other[:, judged])
        image = np.where(swap[:, None, None], image[:, order], image)
        world = np.where(swap[:, None, None], other, world)
        visibility = np.where(swap[:, None], visibility[:, order], visibility)
    return image, world, visibility


def _best_swaps(times: np.ndarray, plain: np.ndarray, swapped: np.ndarray) -> Bool[np.ndarray, " frames"]:
    """Viterbi's algorithm over two states."""
    steps = np.diff(times)
    stay = np.linalg.norm(plain[1:] - plain[:-1], axis=-1).mean(axis=1)
    change = np.linalg.norm(swapped[1:] - plain[:-1], axis=-1).mean(axis=1)
    switching = np.where(steps < LONGEST_LINK, change - stay, 0)
    costs, came_from = np.array([0.0, 1e-6]), []
    for step, switch in zip(steps, switching, strict=True):
        routes = costs + np.array([[0, switch], [switch, 0]])
        came_from.append(routes.argmin(axis=1))
        costs = routes.min(axis=1) + np.array([0, SWAP_COST * step])
    states = [int(costs.argmin())]
    for origins in reversed(came_from):
        states.append(int(origins[states[-1]]))
    return np.array(states[::-1], bool)
