import functools
import threading
import time

from tests.formats.video.test_reader import write
from tests.server.projects import textured_pyramid, turn, write_project
from tests.server.serving import DEADLINE
from vidanimator.tasks.export import export_glb
from vidanimator.tasks.polish import measure
from vidanimator.tasks.render import render


def test_long_work_shows_progress_and_can_be_cancelled_and_started_again(mascot, monkeypatch):
    ended = threading.Event()

    @functools.wraps(render.function)
    def endless(reporter, **_):
        try:
            while not ended.wait(0.02):
                reporter.progress(1, 4)
        finally:
            ended.set()

    monkeypatch.setattr(render, "function", endless)
    mascot.settled()
    for _ in range(2):
        ended.clear()
        mascot.post("jobs/export-gif/start")
        assert (
            mascot.until(lambda state: state["jobs"]["export-gif"]["fraction"])["jobs"]["export-gif"]["fraction"]
            == 0.25
        )
        state = mascot.post("jobs/export-gif/cancel")
        assert state["jobs"]["export-gif"]["status"] == "cancelled" and "gif" not in state["results"]
        assert ended.wait(DEADLINE)


def test_a_download_does_not_wait_to_be_measured_and_has_its_own_warnings(mascot, monkeypatch):
    write_glb = export_glb.function

    @functools.wraps(write_glb)
    def warning(context, **arguments):
        context.warn("Something is left out.")
        write_glb(context, **arguments)

    @functools.wraps(measure.function)
    def endless(context, **_):
        while True:  # until the project changes
            context.progress(0, 1)
            time.sleep(0.02)

    monkeypatch.setattr(export_glb, "function", warning)
    monkeypatch.setattr(measure, "function", endless)
    turn(mascot, rotation=(1, 2, 3))  # so that the store has neither
    mascot.settled()
    state = mascot.until(lambda state: "glb" in state["results"], mascot.post("jobs/export-glb/start"))
    assert state["jobs"]["export-glb"]["warnings"] == ["Something is left out."]
    assert mascot.http.get(address := f"downloads/glb/{state['results']['glb']}").content.startswith(b"glTF")
    turn(mascot)
    assert mascot.http.get(address).status_code == 409


def test_a_long_clip_waits_to_be_trimmed(empty, tmp_path):
    empty.upload("video", "long.mp4", write(tmp_path / "long.mp4", fps=1, times=range(40)).read_bytes())
    assert empty.settled()["jobs"]["capture"]["status"] == "waiting"
    empty.ask("PATCH", "settings", json={"label": "", "values": {"video.end": 2}})
    job = empty.settled()["jobs"]["capture"]
    assert job["status"] == "failed" and "long.mp4" in job["error"] and "media" not in job["error"]  # nobody is in it


def test_a_cancelled_capture_stays_cancelled_through_a_trim_and_a_restart(serve, empty, tmp_path):
    empty.upload("video", "long.mp4", write(tmp_path / "long.mp4", fps=1, times=range(40)).read_bytes())
    empty.post("jobs/capture/cancel")
    empty.ask("PATCH", "settings", json={"label": "", "values": {"video.end": 2}})
    for client in empty, (restarted := serve(empty.file)):
        assert client.settled()["jobs"]["capture"]["status"] == "cancelled"
    restarted.post("jobs/capture/start")
    assert restarted.settled()["jobs"]["capture"]["status"] == "failed"  # it ran, and found nobody


def test_a_missing_file_is_reported_and_the_edits_stay(serve, folder):
    client = serve(write_project(folder, None))
    turn(client)
    (folder / "dance.bvh").rename(folder / "away")
    state = client.settled()
    assert "dance.bvh" in state["jobs"]["capture"]["error"] and len(state["edits"]) == 1
    (folder / "away").rename(folder / "dance.bvh")
    assert "human" in client.settled()["results"]


def test_a_changed_material_makes_a_download_stale(serve, folder):
    for name, content in textured_pyramid().items():
        (folder / name).write_bytes(content)
    client = serve(write_project(folder, None, "character: {path: hero.obj, up: y, forward: z}\n"))
    first, key = client.download("glb"), client.settled()["results"]["glb"]
    (folder / "paint.mtl").write_text("newmtl paint\nKd 0 0 1\n")
    assert client.http.get(f"downloads/glb/{key}").status_code == 409
    assert b"image/png" in first and b"image/png" not in client.download("glb")
