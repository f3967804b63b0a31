"""Long work, and edits that cannot apply, as the page shows them. The tests share a server and a page."""

import functools
import threading
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.server.projects import write_project
from tests.server.serving import serving
from tests.studio.drawn import farthest, vertices
from tests.studio.driver import Tab
from vidanimator.sample_files import SAMPLE_VIDEO
from vidanimator.tasks.detect import detect
from vidanimator.tasks.export import export_obj
from vidanimator.tasks.polish import polish
from vidanimator.tasks.render import render

TURNED_AWAY = "{kind: offset, joint: Hips, rotate: [0, 180, 0]}"
VIEWS = "Upload", "Capture", "Pose editor", "Transfer", "Weight editor", "Results"


@pytest.fixture(scope="module")
def shared(browser, store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jobs")
    np.save(folder / "ear.npy", np.full((4, 3), 9.0))  # of another mesh
    unfit = "{kind: weight, part: Head, vertices: ear.npy}, {kind: pose, time: 9, joint: Neck, rotate: [9, 0, 0]}"
    with serving(write_project(folder, rest=f"patches: [{unfit}, {TURNED_AWAY}]\n"), store) as client:
        tab = Tab(browser, client.address, "transfer", (1024, 620))
        tab.settle()
        yield tab, client
        tab.page.close()
    assert not tab.faults


def held(work, go_on):
    """A task's function that waits for an event."""

    @functools.wraps(work)
    def waiting(context, **arguments):
        while not go_on.wait(0.02):
            context.progress(1, 4)
        context.progress(1, 4)
        return work(context, **arguments)

    return waiting


def test_an_edit_that_cannot_apply_is_marked_and_the_rest_works(shared):
    tab, _ = shared
    tab.go("Transfer")
    expect(tab.page.locator(".edits .fault")).to_have_text(
        ["Skipped. It lies past the end of dance.bvh.", "Skipped. Its vertices are not on this mesh."]
    )
    expect(tab.page.locator("[data-animation]")).to_be_visible()
    tab.go("Results")
    assert tab.download("GLB character").read_bytes().startswith(b"glTF")


def test_a_performer_who_faces_away_is_filmed_from_the_front_at_the_size_shown(shared):
    tab, client = shared
    tab.go("Results")
    angle = tab.page.get_by_label("Angle", exact=True)
    assert abs(int(angle.input_value())) > 150
    angle.fill("90")
    tab.press("480p")
    expect(tab.region("Preview")).to_contain_text("854 × 480")  # noqa: RUF001
    tab.settle()
    shot = client.ask("GET", f"shot/{client.settled()['results']['animation']}")
    x, _, z = np.subtract(shot["eyes"][0], shot["targets"][0])
    assert np.degrees(np.arctan2(x, z)) == pytest.approx(90) and shot["look"]["key"]["towards"][2] < 0


def test_a_download_finishes_or_says_why_not(shared, monkeypatch):
    (tab, _), go_on = shared, threading.Event()

    for task in render, export_obj:
        monkeypatch.setattr(task, "function", held(task.function, go_on))
    tab.go("Results")
    tab.press("Render the video")
    with tab.server_busy():
        tab.press("Cancel")
        expect(tab.button("Render the video")).to_be_visible()
    for name in "GIF", "OBJ sequence":
        tab.page.get_by_role("button", name=name).click()
    tab.press("Green")
    expect(tab.page.get_by_role("alert")).to_contain_text("The GIF was dropped")
    tab.press("Dismiss")
    with tab.page.expect_download() as download:
        go_on.set()
    assert download.value.suggested_filename.endswith(".zip")


def test_nothing_overflows_in_a_small_window(shared):
    tab, _ = shared
    for view in VIEWS:
        tab.go(view)
        for width, height in (700, 800), (1024, 620):
            tab.page.set_viewport_size({"width": width, "height": height})
            assert not tab.overflowing(), (view, width)


def test_a_drag_moves_the_character_and_its_neighbouring_frames_before_the_server_answers(shared, monkeypatch):
    """And the server's first answer keeps the polish of the frames that the drag left alone."""
    (tab, client), polishing = shared, threading.Event()
    monkeypatch.setattr(polish, "function", held(polish.function, polishing))

    def shapes():
        """The character's: out of the edit's reach, in its fade, and at its frame."""
        found = []
        for frame in 2, 17, 20:
            tab.go_to_frame(frame)
            found.append(vertices(tab, "Character"))
        return found

    tab.go("Pose editor")
    tab.settle()
    before, key = shapes(), client.settled()["results"]["animation"]
    with tab.server_busy():
        tab.drag(elbow := np.array(tab.handle("RightForeArm")), elbow + np.array([0, -30]))
        own = shapes()
    expect(tab.page.locator("[data-animation]")).not_to_have_attribute("data-animation", key)
    served = shapes()
    polishing.set()
    assert farthest(before[0], served[0]) < 0.001
    for frame in 1, 2:
        assert farthest(own[frame], served[frame]) < 0.1 * farthest(before[frame], served[frame])


def test_the_video_follows_a_running_capture(shared, monkeypatch):
    tab, client = shared
    spread = np.linspace([0.25, 0.1], [0.75, 0.9], 33)

    @functools.wraps(detect.function)
    def endless(context, **_):
        context.glimpse(1.0, [spread.tolist()])
        while True:  # until it is cancelled
            context.progress(1, 4)
            time.sleep(0.02)

    monkeypatch.setattr(detect, "function", endless)
    tab.go("Upload")
    expect(tab.region("Your video").locator("canvas")).to_be_visible()  # a motion with no picture is shown too
    tab.page.emulate_media(reduced_motion="no-preference")
    client.upload("video", "live.mp4", SAMPLE_VIDEO.read_bytes() + bytes(8))  # which the store has not seen
    tab.page.wait_for_function("() => document.querySelector('.picture video')?.currentTime > 0.8")
    skeleton = tab.page.get_by_label("The pose found so far")
    x, y = skeleton.locator(".left").get_attribute("d")[1:].split("L")[0].split(",")
    assert [float(x), float(y)] == pytest.approx(spread[11], abs=1e-4)  # the left shoulder
    tab.page.emulate_media(reduced_motion="reduce")
    client.post("jobs/capture/cancel")
    expect(skeleton).to_have_count(0)
