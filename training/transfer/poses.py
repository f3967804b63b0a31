"""Random human poses within a person's joint ranges."""

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.model.human.joints import INDEX, JOINTS, MIRROR

# Degrees about the left side's own X, Y and Z, applied as Y, then Z, then X; from the T-pose.
RANGES = {
    "Spine": ((-12, 25), (-12, 12), (-12, 12)),
    "Spine1": ((-12, 25), (-15, 15), (-12, 12)),
    "Spine2": ((-12, 20), (-15, 15), (-12, 12)),
    "Neck": ((-25, 30), (-25, 25), (-15, 15)),
    "Head": ((-25, 25), (-30, 30), (-15, 15)),
    "LeftShoulder": ((-3, 3), (-10, 10), (-8, 15)),
    "LeftArm": ((-80, 60), (-90, 35), (-95, 60)),
    "LeftForeArm": ((-50, 50), (-140, 0), (-8, 8)),
    "LeftHand": ((-40, 40), (-25, 25), (-45, 45)),
    "LeftUpLeg": ((-110, 35), (-30, 45), (-20, 45)),
    "LeftLeg": ((0, 135), (-12, 12), (-4, 4)),
    "LeftFoot": ((-35, 45), (-20, 20), (-15, 15)),
    "LeftToeBase": ((-35, 10), (-2, 2), (-2, 2)),
}
ARMS_DOWN = -72  # degrees about Z: where a relaxed upper arm is


def random_poses(count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, joints, 4) rotations, from nearly relaxed to the limits. Hips are unturned."""
    limits, relaxed = np.zeros((len(JOINTS), 3, 2)), np.zeros((len(JOINTS), 3))
    for name, ranges in RANGES.items():
        limits[[INDEX[name], MIRROR[INDEX[name]]]] = ranges
    relaxed[[INDEX["LeftArm"], INDEX["RightArm"]], 2] = ARMS_DOWN
    wild = rng.uniform(limits[..., 0], limits[..., 1], (count, len(JOINTS), 3))
    angles = relaxed + (wild - relaxed) * np.minimum(rng.uniform(0.1, 1.5, (count, len(JOINTS), 1)), 1)
    angles[:, [name.startswith("Right") for name in JOINTS]] *= [1, -1, -1]
    return Rotation.from_euler("YZX", angles[..., [1, 2, 0]], degrees=True).as_quat()
