"""What the user sees is what is saved, however far behind the server is. The tests share a server and a page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.server.projects import write_project
from tests.server.serving import serving
from tests.studio.drawn import farthest, vertices
from tests.studio.driver import Tab

KEY = "{kind: pose, time: 0.5, joint: Head, rotation: [0, 20, 0], blend: 0.2}"


@pytest.fixture(scope="module")
def shared(browser, store, tmp_path_factory):
    with serving(write_project(tmp_path_factory.mktemp("quick"), None), store) as client:
        tab = Tab(browser, client.address, "pose", (1024, 620))
        yield tab, client
        tab.page.close()
    assert not tab.faults


@pytest.fixture
def start(shared):
    """Gives the page, and a function that gives the saved patches, once the project has these."""
    tab, client = shared

    def patches():
        tab.settle()
        return [listed.patch for listed in client.patches()]

    def started(*lines):
        client.file.write_text(f"video: dance.bvh\npatches: [{', '.join(lines)}]\n")
        client.settled()
        expect(tab.edits()).to_have_count(len(lines))
        tab.settle()
        tab.press("This moment")
        tab.go_to_frame(16)
        tab.settle()
        return tab, patches

    return started


def test_the_fade_follows_an_edit_that_is_not_saved_yet(start):
    tab, patches = start()
    with tab.server_busy():
        tab.drag(elbow := np.array(tab.handle("LeftForeArm")), elbow + np.array([10, -25]))
        for _ in range(4):
            tab.page.get_by_label("Fade over").press("ArrowRight")
    [patch] = patches()
    assert (patch.joint, patch.blend) == ("LeftArm", 0.45)
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_a_second_drag_starts_from_what_is_shown(start):
    tab, patches = start()
    tab.press("Whole clip")
    hips, step = np.array(tab.handle("Hips")), np.array([25, -12])
    with tab.server_busy():
        for done in range(2):
            tab.drag(hips + done * step, hips + (done + 1) * step)
    assert len(patches()) == 1
    assert tab.handle("Hips") == pytest.approx(hips + 2 * step, abs=1.5)


@pytest.mark.parametrize(("joint", "scope"), [("LeftHand", "This moment"), ("RightLeg", "Whole clip")])
def test_the_page_works_out_the_frames_around_a_drag_as_the_server_does(start, joint, scope):
    tab, patches = start("{kind: pose, time: 0.3, joint: LeftArm, rotation: [0, 0, 40], blend: 0.2}")

    def shapes():
        """Between the two keys, and in the new one's fade."""
        found = []
        for frame in 13, 19:
            tab.go_to_frame(frame)
            found.append(vertices(tab, "Human"))
        return np.array(found)

    tab.press(scope)
    before = shapes()
    tab.go_to_frame(16)
    tab.settle()
    with tab.server_busy():
        tab.drag(at := np.array(tab.handle(joint)), at + np.array([-20, 20]))
        own = shapes()
    assert len(patches()) == 2
    assert farthest(own, served := shapes()) < 0.005 < 0.05 < farthest(before, served)


def test_a_double_click_deletes_one_edit(start):
    tab, patches = start(KEY, KEY.replace("Head", "Neck"))
    tab.edits().first.get_by_role("button", name="Delete").dblclick(delay=50)
    assert [patch.joint for patch in patches()] == ["Head"]


def test_repeating_an_offset_makes_both_sides_equal(start):
    offset = "{{kind: offset, joint: {}Arm, rotate: [0, 0, {}]}}".format
    tab, patches = start(offset("Right", -5), offset("Left", 15))
    for _ in range(2):
        tab.edits().filter(has_text="left").get_by_role("button", name="Repeat on the other side").click()
        assert {patch.joint: patch.rotate[2] for patch in patches()} == {"LeftArm": 15, "RightArm": -15}
    expect(tab.edits().filter(has_text="right")).to_contain_text("Z -15°")
    expect(tab.page.locator(".notices")).to_contain_text("already has")


def test_a_number_out_of_reason_is_refused(start):
    tab, patches = start()
    tab.page.get_by_role("combobox", name="Joint").select_option(label="Head")
    for label, words in ("Position X", "up to 100 cm"), ("Rotation X", "from -360 to 360"):
        before = tab.page.get_by_label(label).input_value()
        tab.type(label, 99999)
        expect(tab.page.get_by_role("alert")).to_contain_text(words)
        expect(tab.page.get_by_label(label)).to_have_value(before)
        tab.press("Dismiss")
    assert not patches()


def test_keys_are_retimed_and_faded_on_the_timeline(start):
    tab, patches = start(KEY, "{kind: interpolate, start: 0.1, end: 0.3, joint: LeftArm}")
    step = np.array([tab.page.get_by_role("slider", name="Timeline").bounding_box()["width"] / 30, 0])  # one frame
    key, passage = (tab.page.locator(".lane").filter(has_text=name) for name in ("Head", "Left upper arm"))
    assert tab.spot(key.locator("button"))[0] == pytest.approx(tab.spot(tab.page.locator(".track .playhead"))[0], abs=1)
    with tab.server_busy():
        for grip, frames in (key.locator("button"), 3), (key.locator(".end"), 3), (passage.locator(".end"), 6):
            tab.drag(at := np.array(tab.spot(grip)), at + frames * step)
        key.locator("button").press("Alt+ArrowLeft")
    pose, smooth = patches()
    assert (pose.time, pose.blend, smooth.start, smooth.end) == (0.5667, 0.3, 0.1, 0.5)
    expect(tab.page.get_by_label("Fade over")).to_have_value("0.3")
    key.locator("button").press("Delete")
    assert patches() == [smooth]


def test_a_number_typed_past_the_other_end_of_the_trim_takes_it_along(start):
    tab, _ = start()
    tab.go("Upload")
    tab.type("End in seconds", 0.4)
    with tab.server_busy():
        tab.page.get_by_label("Start in seconds").fill("0.5")
        tab.page.keyboard.press("Tab")
        tab.page.keyboard.type("0.95\n")
    tab.settle()
    assert [tab.page.get_by_label(f"{end} in seconds").input_value() for end in ("Start", "End")] == ["0.5", "0.97"]
    tab.go("Pose editor")
