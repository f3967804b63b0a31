"""What the network tells apart: the 22 parts, and an animal's forelegs."""

import numpy as np
from jaxtyping import Float

from vidanimator.model.human.joints import INDEX, JOINTS, MIRROR

# A foreleg follows the human's opposite leg, which turns a walk into a trot and keeps four feet on the floor.
_FORELEG_PARTS = {
    "LeftForeUpperLeg": "RightUpLeg",
    "LeftForeLowerLeg": "RightLeg",
    "LeftForeFoot": "RightFoot",
    "RightForeUpperLeg": "LeftUpLeg",
    "RightForeLowerLeg": "LeftLeg",
    "RightForeFoot": "LeftFoot",
}

LABELS = (*JOINTS, *_FORELEG_PARTS)
FORELEGS = [[len(JOINTS) + first + segment for segment in range(3)] for first in (0, 3)]  # left, then right
LABEL_MIRROR = (*MIRROR, *FORELEGS[1], *FORELEGS[0])
PART_OF_LABEL = np.array([INDEX[name] for name in (*JOINTS, *_FORELEG_PARTS.values())])


def labels_to_parts(weights: Float[np.ndarray, "points labels"]) -> Float[np.ndarray, "points parts"]:
    return weights @ np.eye(len(JOINTS), dtype=np.float32)[PART_OF_LABEL]
