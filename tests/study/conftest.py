"""A study of seven cases as `study build` leaves it, with stand-in clips. All answers in these tests are synthetic."""

import numpy as np
import pytest

from vidanimator.formats.video.writer import write_mp4
from vidanimator.study.questionnaire import WORDING, Background, Clip, Questionnaire, draw_sides


@pytest.fixture
def study():
    clips = [
        Clip(id=f"clip-{n}", case=f"case{n}", category="humanoid" if n < 3 else "non-humanoid", left=left, right=right)
        for n, (left, right) in enumerate(draw_sides(7, 0))
    ]
    background = [Background(question="Age", kind="number"), Background(question="Seen?", kind="choice", options=["y"])]
    texts = {"title": "<i>Synthetic</i>", "consent": "You <b>may</b> stop.", "wording": WORDING}
    return Questionnaire(seed=0, background=background, clips=clips, **texts)


@pytest.fixture
def built(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "study" / "stimuli").mkdir(parents=True)
    for clip in study.clips:
        write_mp4([np.full((32, 72, 3), 40 * n, np.uint8) for n in range(4)], 30, folder / f"{clip.id}.mp4")
    (folder.parent / "study.json").write_text(study.model_dump_json(), "utf-8")
    return folder.parent
