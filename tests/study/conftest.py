"""A study of seven cases as `study build` leaves it, with stand-in clips. All answers in these tests are synthetic."""

import re
import subprocess
import sys

import httpx
import numpy as np
import pytest

from vidanimator.formats.video.writer import write_mp4
from vidanimator.study.questionnaire import WORDING, Background, Clip, Questionnaire, draw_sides

AGE = Background(question="Age", kind="number", min=0, max=120)
SEEN = Background(question="Seen?", kind="choice", options=["y"])


@pytest.fixture
def study():
    clips = [
        Clip(id=f"clip-{n}", case=f"case{n}", category="humanoid" if n < 3 else "non-humanoid", left=left, right=right)
        for n, (left, right) in enumerate(draw_sides(7, 0))
    ]
    texts = {"title": "<i>Synthetic</i>", "consent": "You <b>may</b> stop.", "wording": WORDING}
    return Questionnaire(seed=0, background=[AGE, SEEN], clips=clips, **texts)


@pytest.fixture
def built(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "study" / "stimuli").mkdir(parents=True)
    for clip in study.clips:
        write_mp4([np.full((32, 72, 3), 40 * n, np.uint8) for n in range(4)], 30, folder / f"{clip.id}.mp4")
    (folder.parent / "study.json").write_text(study.model_dump_json(), "utf-8")
    return folder.parent


class Server:
    port = 0

    def start(self):
        command = [sys.executable, "-m", "vidanimator", "study", "serve", "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address, self.port = re.search(r"(http://127\.0\.0\.1:(\d+))", self.process.stdout.readline()).groups()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def server(built):
    server = Server()
    server.start()
    with httpx.Client(base_url=server.address, trust_env=False, timeout=120) as server.client:
        yield server
    server.kill()
