"""Makes the pictures of studio.md and tutorial.md by working the studio in Chromium: `python -m docs.screenshots`."""

import argparse
import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

from tests.server.serving import serving
from tests.studio import case_studies
from tests.studio.driver import Tab, chromium

IMAGES = Path(__file__).with_name("images")
THUMBNAILS, THUMBNAIL = Path(__file__).parents[1] / "studio" / "scenes", (192, 108)
WINDOW = (1440, 860)
WIDTH, QUALITY = 1080, 78  # of a saved picture
TELLING_FRAMES = {"arm": 31, "head": 13, "flower": 70}  # at which each lesson's change is plain to see
# As with a graphics card. The page does without them where the browser draws in software.
SMOOTH_EDGES = """const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return getContext.call(this, kind, {...options, antialias: true});
};"""


def grab(tab: Tab, panel: str | None = None) -> Image.Image:
    tab.page.mouse.move(0, 0)
    tab.settle()
    tab.page.locator(".notices .note").wait_for(state="detached")
    tab.page.wait_for_function("() => !document.querySelector('video')?.seeking")
    tab.settle()
    return Image.open(io.BytesIO((tab.region(panel) if panel else tab.page).screenshot())).convert("RGB")


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side."""
    sheet = Image.new("RGB", (sum(picture.width for picture in pictures), pictures[0].height))
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index * picture.width, 0))
    sheet.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
    sheet.save(IMAGES / f"{name}.jpg", quality=QUALITY, optimize=True)


@contextmanager
def studio(browser: Browser, store: Path, example: str | None = None) -> Iterator[Tab]:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch).resolve() / "my-animation").mkdir()
        file = case_studies.copy_example(example, folder) if example else folder / "project.yaml"
        with serving(file, store) as client:
            client.settled()
            tab = Tab(browser, client.address, "weights" if example else "upload", WINDOW, SMOOTH_EDGES)
            yield tab
            tab.page.close()


def views(tab: Tab) -> None:
    tab.press("Dance")
    tab.press("Mascot")
    tab.page.locator(".person").wait_for(timeout=0)
    save("studio-upload", grab(tab))
    tab.go("Capture")
    tab.settle()
    tab.go_to_frame(70)
    save("studio-capture", grab(tab))
    tab.go("Pose editor")
    tab.settle()
    x, y = tab.handle("RightHand")
    tab.drag((x, y), (x + 20, y - 170))
    save("studio-pose", grab(tab))
    tab.go("Transfer")
    save("studio-transfer", grab(tab))
    tab.go("Weight editor")
    at = tab.ruler()
    tab.drag(at(0.08, 1.02), at(0.3, 0.86), button="right")
    save("studio-weights", grab(tab))
    tab.go("Results")
    save("studio-results", grab(tab))


def scenes(tab: Tab) -> None:
    """The buttons of the Results view. Bundle the studio again afterwards."""
    tab.go("Results")
    for name in "studio", "stage", "meadow", "toon", "neon":
        tab.press(name.capitalize())
        tab.settle()
        picture = Image.open(io.BytesIO(tab.page.locator(".shot").screenshot())).convert("RGB")
        picture.resize(THUMBNAIL, Image.Resampling.LANCZOS).save(THUMBNAILS / f"{name}.jpg", quality=QUALITY)


def lesson(tab: Tab, name: str) -> None:
    def performance() -> Image.Image:
        tab.go("Transfer")
        tab.press("Reset the view", "Character")
        for _ in range(3 * (name == "head")):
            tab.press("Turn right", "Character")
        picture = grab(tab, "Character")
        tab.go("Weight editor")
        return picture

    tab.settle()
    tab.go_to_frame(TELLING_FRAMES[name])
    before = performance()
    for moment in getattr(case_studies, name)(tab):
        save(f"tutorial-{name}-{moment}", grab(tab))
    save(f"tutorial-{name}-result", before, performance())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of: views, scenes, {', '.join(TELLING_FRAMES)}")
    parser.add_argument("--artifacts", type=Path, default=Path("artifacts"), help="the store")
    options = parser.parse_args()
    with chromium() as browser:
        for name in options.only or ["views", *TELLING_FRAMES]:
            example = {"views": None, "scenes": "arm-done"}.get(name, f"{name}-start")
            with studio(browser, options.artifacts.resolve(), example) as tab:
                {"views": views, "scenes": scenes}.get(name, partial(lesson, name=name))(tab)


if __name__ == "__main__":
    main()
