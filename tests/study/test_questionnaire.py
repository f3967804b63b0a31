import csv
import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.studio.driver import CHROMIUM, chromium
from vidanimator.errors import InputError
from vidanimator.study.analysis import analyse_study
from vidanimator.study.responses import Responses, read_responses

COMMENT = '=HYPERLINK("x")\n<script>alert(1)</script> 很好'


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


def send(server, participant, kind, about="", **more):
    return server.client.post("/api/events", json={"participant": participant, "kind": kind, "about": about, **more})


def test_fifty_at_once_lose_nothing_even_to_a_kill(server, study, built):
    together = threading.Barrier(50)

    def take_part(number):
        name, given = f"synthetic-{number}", {question: (number + n) % 7 for n, question in enumerate(study.ratings())}
        together.wait()
        replies = [send(server, name, "start"), *(send(server, name, "played", clip.id) for clip in study.clips)]
        replies += [send(server, name, "answer", about, value=value, seconds=1.5) for about, value in given.items()]
        assert {reply.status_code for reply in [*replies, send(server, name, "finish")]} == {204}
        return name, given

    with ThreadPoolExecutor(50) as pool:
        given = dict(pool.map(take_part, range(50)))
    orders = {str(server.client.get("/api/sitting", params={"participant": name}).json()["clips"]) for name in given}
    server.kill()
    sittings = read_responses(built / "responses.db")[1]
    assert {each.participant: each.answers for each in sittings} == given and len(orders) > 40
    assert all(each.minutes > 0 and set(each.seconds.values()) == {1.5} for each in sittings)

    study.clips[0].id = "clip-new"
    with pytest.raises(InputError, match="answers to other clips"):
        Responses(built / "responses.db", study)


def test_responses_are_read_from_a_folder_whose_name_looks_like_a_url(study, tmp_path):
    (folder := tmp_path / "50%20 #1 舞蹈").mkdir()
    Responses(folder / "responses.db", study).close()
    assert read_responses(folder / "responses.db") == (study, [])


def test_it_gives_nothing_away_and_takes_only_answers(server):
    text = server.client.get("/api/sitting?participant=synthetic").text
    assert "clip-0" in text and not re.search("baseline|refined|case0|humanoid", text)
    for path in "/study.json", "/key.csv", "/responses.db", "/clips/..%2fstudy.json", "/api/project", "/openapi.json":
        assert server.client.get(path).status_code == 404
    assert server.client.get("/clips/clip-0.mp4", headers={"Range": "bytes=0-1"}).status_code == 206
    rating = "clip-0/left/similarity"
    for event, value, status in [
        (("played", "clip-0"), "", 409),
        (("start",), "", 204),
        (("unplayable", "clip-0"), "", 204),
        (("answer", rating), 3, 409),
        (("played", "clip-0"), "", 204),
        (("unplayable", "clip-0"), "", 204),
        *((("answer", rating), value, 422) for value in (7, -1, 2.5, "3", True)),
        (("answer", rating), 0, 204),
        (("answer", "number/Age"), "old", 422),
        (("answer", "choice/Seen?"), "n", 422),
        (("answer", "open"), "x" * 5001, 422),
        (("answer", "open"), "x" * 70_000, 413),
        (("finish",), "", 409),
    ]:
        assert send(server, "synthetic", *event, value=value).status_code == status, (event, value)
    assert server.client.get("/api/sitting?participant=SYNTHETIC").json()["answers"] == {rating: 0}
    assert "id in this link" in server.client.get("/api/sitting?participant=<b>").json()["detail"]


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_on_a_phone_with_a_reload_a_killed_server_and_a_clip_that_does_not_play(server, study, built):
    order = server.client.get("/api/sitting?participant=synthetic").json()["clips"]
    clips, sides = {clip.id: clip for clip in study.clips}, ("left", "right")
    (built / "stimuli" / f"{order[2]}.mp4").write_bytes(b"not a video")

    def press(name):
        page.get_by_role("button", name=name, exact=True).tap()

    def choice(clip, side, measure):
        row = page.get_by_role("radiogroup", name=f"{side}: {study.wording[measure]}")
        return row.get_by_role("radio", name="5" if getattr(clips[clip], side) == "refined" else "2")

    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
        page.goto(f"{server.address}/?participant=synthetic")
        expect(page.get_by_text("You <b>may</b> stop.")).to_be_visible()
        assert read_responses(built / "responses.db")[1] == []  # nothing before consent
        press("I agree to take part")
        page.get_by_label("Age").fill("30")
        press("Next")
        for number, clip in enumerate(order):
            if number == 2:
                expect(page.get_by_text("This clip does not play")).to_be_visible()
                expect(choice(clip, "left", "similarity")).to_be_disabled()
                press("Next")
                continue
            if number == 0:
                choice(clip, "left", "similarity").tap()
                press("Next")
                expect(page.get_by_text("Please give all four")).to_be_visible()
                page.reload()
                expect(choice(clip, "left", "similarity")).to_be_checked()
                assert page.evaluate("document.documentElement.scrollWidth") == 360
                server.kill()
            for side in sides:
                for measure in "similarity", "smoothness":
                    choice(clip, side, measure).tap()
            if number == 0:
                expect(page.get_by_text("No connection")).to_be_visible()
                server.start()
                page.reload()  # which resumes at the next clip
                expect(page.get_by_text("3 / 9")).to_be_visible()
            else:
                press("Next")
        page.get_by_role("textbox").fill(COMMENT)
        press("Finish")
        expect(page.get_by_text("Your answers are saved")).to_be_visible()

    analyse_study(built, Path("analysis"), None, [])
    summary = json.loads(Path("analysis/summary.json").read_text())
    assert (summary["smoothness"]["baseline_mean"], summary["similarity"]["refined_mean"]) == (2, 5)
    assert list(summary["exclusions"].values()) == [1, 0, 0, 0, 0] and len(summary["cases"]) == 6
    with Path("analysis/participants.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["Age"], row["comment"]) == ("30", f"'{COMMENT}")
    report = Path("analysis/report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in report and "<script" not in report and "<i>" not in report
