import numpy as np

from tests.render.figures import SQUARE, carried
from vidanimator.capture.landmarks import Landmarks
from vidanimator.formats.video.reader import read_frames
from vidanimator.formats.video.writer import write_mp4
from vidanimator.render.settings import CameraSettings, RenderSettings, SceneSettings
from vidanimator.study.stimulus import GAP, Side, write_stimulus

SETTINGS = RenderSettings(72, 96, SceneSettings("green"), CameraSettings("fixed"))


def test_three_panes_keep_step_across_frame_rates_and_the_walker_stays_in_view(tmp_path):
    # From 1 s on, a red block walks across a wide picture. It is brighter in the clip's second half.
    lefts = 20 + 3 * np.arange(60)
    source = np.zeros((90, 180, 320, 3), np.uint8)
    for frame, left in enumerate(lefts):
        source[30 + frame, 60:140, left : left + 20, 0] = 150 if frame < 30 else 250
    write_mp4(source, 30, tmp_path / "walk.mp4")
    corners = np.array([[[left, 60], [left + 20, 140]] for left in lefts], float)
    walker = Landmarks(1.0, 3.0, 320, 180, 1 + np.arange(60) / 30, np.ones(60, bool), corners, None, None, None)
    hop = np.repeat([[0, 0, 0], [0, 2, 0]], 30, axis=0)
    quick, slow = carried(SQUARE, hop, 1.0), carried(SQUARE, hop[::3], 1.0, fps=10.0)

    sides = [Side(slow, SETTINGS), Side(quick, SETTINGS)]
    write_stimulus(sides, tmp_path / "walk.mp4", walker, tmp_path / "clip.mp4")

    frames = np.array([np.asarray(image, int) for _, image in read_frames(tmp_path / "clip.mp4", 0, np.inf)])
    red = frames[..., 0] > frames[..., 1] + 100
    left, centre, right = (red[:, :, n * (72 + GAP) :][:, :, :72] for n in range(3))
    hopped = [np.diff(pane.any(axis=2).argmax(axis=1)).argmin() + 1 for pane in (left, right)]
    brightened = np.diff([np.median(frame[:, 76:148, 0][mask]) for frame, mask in zip(frames, centre, strict=True)])
    assert len(frames) == 60 and hopped == [29, 30] and brightened.argmax() + 1 == 30  # the slow side's nearest frame
    heights = centre.any(axis=2).sum(axis=1)
    assert heights.min() > 2 * 80 * 72 / 320 and not centre[:, :, [0, -1]].any()  # twice as large as without a crop
