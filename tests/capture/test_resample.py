import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vidanimator.capture.resample import resample_motion
from vidanimator.errors import InputError
from vidanimator.model.human.body import load_human
from vidanimator.model.human.clips import human_clip


def spin(times):
    """Half a turn and one metre each second, with quaternions that change sign on the way."""
    turns = Rotation.from_rotvec(np.outer(times, [0, np.pi, 0])).as_quat(canonical=True)
    return np.outer(times, [1, 0, 0]), np.repeat(turns[:, None], 22, axis=1)


MOTION = human_clip(24.0, load_human().joints, *spin(np.arange(97) / 24))


@pytest.mark.parametrize(
    ("start", "end", "fps", "frames"), [(None, None, 30, 121), (0.9, 3.1, 60, 133), (3, 9, 10, 11)]
)
def test_frames_land_where_the_motion_was_at_their_time(start, end, fps, frames):
    got = resample_motion(MOTION, start, end, fps)
    assert (got.frames, got.start, got.fps) == (frames, start or 0, fps)
    root, rotations = spin(got.times)
    assert got.root == pytest.approx(root)
    assert np.abs(np.sum(got.rotations * rotations, axis=-1)) == pytest.approx(1)


def test_a_start_past_the_end_is_refused():
    with pytest.raises(InputError, match=r"ends at 4\.00 s"):
        resample_motion(MOTION, 5, None, 30)
