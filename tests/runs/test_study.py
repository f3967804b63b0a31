import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from vidanimator.cli.commands import commands
from vidanimator.errors import InputError
from vidanimator.formats.video.reader import read_frames
from vidanimator.study.questionnaire import read_questionnaire
from vidanimator.study.responses import Responses

# The refined side leaps in the last frame, which a camera of its own would make room for from the first.
STUDY = """
video: {path: dance.mp4, start: 1, end: 1.5}
capture: fast
character: {path: human.obj, up: y, forward: z}
motion: {fps: 10}
polish: none
scene: green
render: {size: 96}
runner: {workers: 1}
patches: [{kind: pose, time: 1.4, joint: Hips, translate: [0, 0.9, 0], blend: 0.05}]
cases: [{name: first, category: humanoid}, {name: second, category: other}]
"""


def build(text=STUDY):
    Path("s.yaml").write_text(text)
    return CliRunner().invoke(commands, ["study", "build", "s.yaml"], catch_exceptions=False)


def head_row(pane):
    """The highest row with something that is not the green screen."""
    return np.flatnonzero((pane[..., 1] < pane[..., 0] + 60)[:, 4:-4].any(axis=1))[0]


def test_build(bench):
    assert build().exit_code == 0 and bench.calls().count("detect") == 1
    study = read_questionnaire(Path("study"))
    assert sorted(clip.left for clip in study.clips) == ["baseline", "refined"]
    for clip in study.clips:
        file = Path("study/stimuli", f"{clip.id}.mp4")
        frames = np.array([np.asarray(image, int) for _, image in read_frames(file, 0, np.inf)])
        assert frames.shape == (5, 96, 3 * 72 + 8, 3) and Image.open(file.with_suffix(".gif")).n_frames == 5
        panes = {clip.left: frames[:, :, :72], clip.right: frames[:, :, -72:]}
        assert np.abs(panes["baseline"][:4] - panes["refined"][:4]).mean() < 3  # in step, through one camera
        assert head_row(panes["refined"][4]) < head_row(panes["baseline"][4]) - 15
        assert np.abs(frames[:, :, 76:148] - panes["baseline"]).mean() > 30
    public = b"".join(file.name.encode() + file.read_bytes() for file in Path("study/stimuli").iterdir())
    assert not any(word in public for word in (b"baseline", b"refined", b"first", b"second"))

    assert build(STUDY + "title: Reworded").output.count("cached") == 2 and bench.calls() == []
    assert read_questionnaire(Path("study")).clips == study.clips

    fewer = STUDY.replace(", {name: second, category: other}", "")
    responses = Responses(Path("study/responses.db"), study)
    responses.start("synthetic")
    responses.close()
    with pytest.raises(InputError, match="answers to other clips"):
        build(fewer)
    assert len(json.loads(Path("study/study.json").read_text())["clips"]) == 2
    Path("study/responses.db").unlink()
    assert build(fewer).exit_code == 0 and len(list(Path("study/stimuli").glob("clip-*"))) == 2
