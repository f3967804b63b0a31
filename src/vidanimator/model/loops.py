"""Making a clip's ends meet."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.model.clip import Clip
from vidanimator.model.kinematics import continuous

LOOP_BLEND = 0.5  # seconds at each end over which the last pose is led into the first


def close_loop(clip: Clip) -> Clip:
    """Give the last frame the first one's pose, and make the ends meet at one speed. Travel is kept."""
    span = min(LOOP_BLEND * clip.fps, (clip.frames - 1) / 2)
    frames, translations = np.arange(clip.frames), clip.translations
    first, last = np.minimum(frames / span, 1), np.minimum(frames[::-1] / span, 1)
    # Cubic Hermite curves: half of the gap, and half of the change of speed, go to each end.
    for_gap = ((1 - first) ** 2 * (1 + 2 * first) - (1 - last) ** 2 * (1 + 2 * last)) / 2
    for_speed = span * (first * (1 - first) ** 2 + last * (1 - last) ** 2) / 2

    def offsets(gap: np.ndarray, change_of_speed: np.ndarray) -> np.ndarray:
        return np.multiply.outer(for_gap, gap) + np.multiply.outer(for_speed, change_of_speed)

    steps = np.diff(translations, axis=0)
    moves = offsets(translations[-1] - translations[0], steps[-1] - steps[0])
    if clip.treadmill is None:
        hips, parent = clip.skeleton.hips, clip.skeleton.parents[clip.skeleton.hips]
        up = clip.skeleton.world()[0][parent, 1] if hips else np.array([0.0, 1, 0])  # in the frame of the hips' parent
        moves[:, hips] = np.outer(moves[:, hips] @ up, up)
    turns = Rotation.from_quat(clip.rotations)
    speeds = (turns[-2].inv() * turns[-1]).as_rotvec() - (turns[0].inv() * turns[1]).as_rotvec()
    turns = turns * Rotation.from_rotvec(offsets((turns[0].inv() * turns[-1]).as_rotvec(), speeds))
    return replace(clip, rotations=continuous(turns.as_quat()), translations=translations + moves, loops=True)
