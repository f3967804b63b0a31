"""The questionnaire in Chromium, as a phone."""

import csv
import json
import socket
import threading
from contextlib import closing
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import expect

from tests.studio.driver import CHROMIUM, chromium
from vidanimator.study.analysis import analyse_study
from vidanimator.study.app import create_app
from vidanimator.study.responses import Responses, read_responses

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
COMMENT = '=HYPERLINK("x")\n<script>alert(1)</script> 很好'


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser):
    """Its pages are tabs of one browser."""
    faults = []
    with browser.new_context(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True) as context:
        context.on("weberror", lambda fault: faults.append(fault.error))
        yield context
    assert not faults


@pytest.fixture
def address(study, built):
    """The app on a thread, which is quicker to start than the command."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Responses(built / "responses.db", study)) as answers,
    ):
        server = uvicorn.Server(uvicorn.Config(create_app(study, built / "stimuli", answers), log_level="error"))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = server.force_exit = True
        thread.join()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def tab(phone, address, participant="synthetic"):
    page = phone.new_page()
    page.goto(f"{address}/?participant={participant}")
    return page


def rating(page, row, value):
    return page.get_by_role("radiogroup").nth(row).get_by_role("radio", name=str(value))


def saved(page, built):
    """The answers in the database, once the browser has none left to send."""
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes('unsent'))")
    return read_responses(built / "responses.db")[1][0].answers


def test_on_a_phone_with_a_reload_a_killed_server_and_a_clip_that_does_not_play(phone, server, study, built):
    order = server.client.get("/api/sitting?participant=synthetic").json()["study"]["clips"]
    clips, sides = {clip.id: clip for clip in study.clips}, ("left", "right")
    (built / "stimuli" / f"{order[2]}.mp4").write_bytes(b"not a video")

    def choice(clip, side, measure):
        row = page.get_by_role("radiogroup", name=f"{side}: {study.wording[measure]}")
        return row.get_by_role("radio", name="5" if getattr(clips[clip], side) == "refined" else "2")

    page = phone.new_page()
    page.goto(f"{server.address}/?participant=synthetic")
    expect(page.get_by_text("You <b>may</b> stop.")).to_be_visible()
    assert read_responses(built / "responses.db")[1] == []  # nothing before consent
    press(page, "I agree to take part")
    page.get_by_label("Age").fill("30")
    press(page, "Next")
    for number, clip in enumerate(order):
        if number == 2:
            expect(page.get_by_text("This clip does not play")).to_be_visible()
            expect(choice(clip, "left", "similarity")).to_be_disabled()
            press(page, "Next")
            continue
        if number == 0:
            choice(clip, "left", "similarity").tap()
            press(page, "Next")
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
            press(page, "Next")
    page.get_by_role("textbox").fill(COMMENT)
    press(page, "Finish")
    expect(page.get_by_text("Your answers are saved")).to_be_visible()

    analyse_study(built, Path("analysis"), None, [])
    summary = json.loads(Path("analysis/summary.json").read_text())
    assert (summary["smoothness"]["baseline_mean"], summary["similarity"]["refined_mean"]) == (2, 5)
    assert list(summary["exclusions"].values()) == [1, 0, 0, 0, 0, 0] and len(summary["cases"]) == 6
    with Path("analysis/participants.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["Age"], row["comment"]) == ("30", f"'{COMMENT}")
    report = Path("analysis/report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in report and "<script" not in report and "<i>" not in report


def test_back_and_forward_show_what_is_saved_and_so_does_a_page_that_was_kept(phone, address, built):
    page = phone.new_page()
    page.goto(f"{address}/page.css")
    page.goto(f"{address}/?participant=synthetic")
    press(page, "I agree to take part")
    press(page, "Next")
    for row in range(4):
        rating(page, row, 5).tap()
    press(page, "Next")
    given = saved(page, built)
    page.go_back()
    page.go_forward()
    expect(page.get_by_text("3 / 9")).to_be_visible()
    press(page, "Back")
    expect(rating(page, 0, 5)).to_be_checked()
    assert saved(page, built) == given and list(given.values()) == [5] * 4

    for question in given:  # as from another device
        event = {"participant": "synthetic", "kind": "answer", "about": question, "value": 1}
        phone.request.post(f"{address}/api/events", data=event)
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(rating(page, 0, 1)).to_be_checked()


def test_two_tabs_keep_each_others_unsent_answers_and_the_last_given_stands(phone, address, built):
    first = tab(phone, address)
    press(first, "I agree to take part")
    saved(first, built)
    second = tab(phone, address)
    expect(second.get_by_label("Age")).to_be_visible()
    phone.set_offline(True)
    second.get_by_label("Age").fill("20")
    second.get_by_role("radio", name="y").tap()
    first.get_by_label("Age").fill("30")
    first.close()
    second.close()
    phone.set_offline(False)
    third = tab(phone, address)
    expect(third.get_by_label("Age")).to_have_value("30")
    assert saved(third, built) == {"number/Age": "30", "choice/Seen?": "y"}


def test_a_gap_in_the_network_is_not_a_broken_clip(phone, address, built):
    page = tab(phone, address)
    press(page, "I agree to take part")
    phone.set_offline(True)
    press(page, "Next")
    expect(page.get_by_text("No connection")).to_be_visible()
    press(page, "Next")
    expect(page.get_by_text("2 / 9")).to_be_visible()
    phone.set_offline(False)
    rating(page, 0, 3).tap()
    expect(page.get_by_text("No connection")).to_be_hidden()
    assert list(saved(page, built).values()) == [3]
    assert list(read_responses(built / "responses.db")[1][0].plays.values()) == [True]


def test_a_plus_in_an_id_bounds_clearing_a_double_tap_and_a_phone_held_sideways(phone, address, built):
    page = tab(phone, address, "synthetic+1")
    press(page, "I agree to take part")
    page.get_by_role("radio", name="y").tap()
    press(page, "Clear")
    page.get_by_label("Age").fill("999")
    press(page, "Next")
    assert saved(page, built) == {"number/Age": "", "choice/Seen?": ""} and page.get_by_text("1 / 9").is_visible()
    assert read_responses(built / "responses.db")[1][0].participant == "synthetic+1"

    page.get_by_label("Age").fill("99")
    # In one script, so that no delay of the test's comes between the taps.
    under_second_tap = """(next) => {
        next.click();
        const button = document.querySelector("nav button:last-child");
        button.scrollIntoView();
        const { x, y } = button.getBoundingClientRect();
        return document.elementFromPoint(x + 20, y + 20).closest("button");
    }"""
    assert page.get_by_role("button", name="Next").evaluate(under_second_tap) is None

    page.set_viewport_size({"width": 640, "height": 320})
    rating(page, 3, 6).tap()
    expect(page.locator("video")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 640
