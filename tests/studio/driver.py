"""The studio in Chromium, worked with the mouse and the keyboard as a user would work it."""

import io
import re
import shutil
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.studio.drawn import HOOK, NEXT_FRAMES

PATIENCE = 180_000  # milliseconds, so that a hang fails and a slow machine does not
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FLAGS = ["--disable-quic", "--enable-unsafe-swiftshader"]  # WebGL, where there is no graphics card
LABELS = 48  # pixels at a panel's top and bottom
CHANGED = 24  # of 255
OVERFLOWING = """() => [...document.querySelectorAll("html, main, nav, aside, section, .timeline, button, a")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1 && !each.matches(".handle, .person, .panel"))
  .map((each) => each.outerHTML.slice(0, 120))"""

expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser
        browser.close()


class Tab:
    def __init__(self, browser, address, view="upload", size=(1280, 760), script=""):
        # With reduced motion nothing plays or spins unasked, which spares a machine that draws in software.
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.page = page = browser.new_page(viewport=viewport, reduced_motion="reduce")
        self.faults, self.requests = [], []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("request", lambda request: self.requests.append(request.url))
        page.add_init_script(HOOK + script)
        page.goto(f"{address}#{view}")

    def go(self, view):
        self.page.get_by_role("navigation").get_by_label(view, exact=True).click()

    def button(self, name, within=None):
        return (self.region(within) if within else self.page).get_by_role("button", name=name, exact=True)

    def press(self, name, within=None):
        self.button(name, within).click()

    def region(self, name):
        return self.page.locator(f':is(section, fieldset)[aria-label="{name}"]')

    def type(self, label, value):
        field = self.page.get_by_label(label, exact=True)
        field.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(str(value))
        self.page.keyboard.press("Enter")

    def upload(self, slot, *files):
        with self.page.expect_file_chooser() as chooser:
            self.region(f"Your {slot}").get_by_role("button", name=re.compile("^(Choose a|Replace)")).click()
        chooser.value.set_files(files)

    def drop(self, slot, *files):
        """As from a file manager."""
        x, y = self.spot(self.region(f"Your {slot}"))
        data = {"items": [], "files": list(map(str, files)), "dragOperationsMask": 1}
        session = self.page.context.new_cdp_session(self.page)
        for step in "dragEnter", "dragOver", "drop":
            session.send("Input.dispatchDragEvent", {"type": step, "x": x, "y": y, "data": data})

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).click()
        return download.value.path()

    def settle(self):
        """Until everything is saved, worked out, fetched and drawn."""
        expect(self.page.locator(".top .status")).to_have_text("Saved")
        expect(self.page.locator(".progress")).to_have_count(0)
        self.page.evaluate(NEXT_FRAMES)

    @contextmanager
    def server_busy(self):
        """No change reaches the server until the end."""
        held, busy = [], True

        def hold(route):
            held.append(route) if busy and route.request.method != "GET" else route.continue_()

        self.page.route(changes := re.compile("/api/(edits|settings|jobs)"), hold)
        yield
        self.page.evaluate("new Promise((done) => requestAnimationFrame(done))")
        busy = False
        for route in held:
            route.continue_()
        expect(self.page.locator(".top .status")).not_to_have_text("Saving…")
        self.page.unroute(changes)

    def overflowing(self):
        """Whatever is wider than the window, or has content that its box cuts off or spills."""
        return self.page.evaluate(OVERFLOWING)

    def picture(self, panel):
        """Its pixels, less the strips that hold its labels and buttons, and where on the page they begin."""
        box = self.region(panel).bounding_box()
        box |= {"y": box["y"] + LABELS, "height": box["height"] - 2 * LABELS}
        pixels = Image.open(io.BytesIO(self.page.screenshot(clip=box))).convert("RGB")
        return np.asarray(pixels, int), np.array([box["x"], box["y"]])

    def ruler(self):
        """A function from the character's own x and y, in heights, to a pixel of the weight editor.

        It finds the character by what darkens when all of it is selected.
        """
        self.settle()
        plain = self.picture("Character")[0]
        self.page.keyboard.press("ControlOrMeta+a")
        expect(self.region("Character").get_by_role("status")).to_have_class("chip armed")
        self.settle()
        pixels, corner = self.picture("Character")
        self.page.keyboard.press("Escape")
        rows, columns = np.nonzero((plain - pixels).max(axis=-1) > CHANGED)
        foot = corner + np.array([(columns.min() + columns.max()) / 2, rows.max()])
        return lambda x, y: tuple(foot + np.ptp(rows) * np.array([x, -y]))

    def spot(self, locator, x=0.5, y=0.5):
        """The pixel that lies at these shares of an element's width and height."""
        locator.wait_for()
        box = locator.bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def handle(self, joint):
        return self.spot(self.page.locator(f'.handle[data-joint="{joint}"]'))

    def drag(self, *pixels, button="left", key=None):
        mouse, keyboard = self.page.mouse, self.page.keyboard
        if key:
            keyboard.down(key)
        mouse.move(*pixels[0])
        mouse.down(button=button)
        for pixel in pixels[1:]:
            mouse.move(*pixel)
        mouse.up(button=button)
        if key:
            keyboard.up(key)

    def go_to_frame(self, number):
        track = self.page.get_by_role("slider", name="Timeline")
        self.page.mouse.click(*self.spot(track, (number - 0.5) / int(track.get_attribute("aria-valuemax"))))

    def selected(self):
        return int(re.sub(r"\D", "", self.region("Character").get_by_role("status").inner_text()))

    def edits(self):
        return self.page.locator(".edits li")
