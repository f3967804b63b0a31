"""How far the page's own working of a drag lies from the server's polished result."""

import numpy as np

from benchmarks.edits import REPEATS, STEP, studio_with
from benchmarks.timing import table
from benchmarks.workload import mascot
from tests.studio.drawn import farthest, vertices
from tests.studio.driver import Tab, chromium
from vidanimator.rigging.upright import stand_upright

FADING = 3  # frames from an edit, where its fade is compared


def compare_drags(tab: Tab) -> str:
    """The farthest that any vertex lies from its final place, at the edited frame or in its fade."""

    def shapes(frame: int) -> list[np.ndarray]:
        found = []
        for shown in frame - FADING, frame:
            tab.go_to_frame(shown)
            found.append([vertices(tab, "Human"), vertices(tab, "Character")])
        return [np.array(each) for each in zip(*found, strict=True)]

    errors = []
    for repeat in range(REPEATS):
        tab.settle()
        unedited = shapes(frame := 20 + 25 * repeat)
        with tab.server_busy():
            tab.drag(hand := np.array(tab.handle("RightHand")), hand + STEP * [-1, 1])
            own = shapes(frame)
        tab.settle()
        final = shapes(frame)
        errors.append([list(map(farthest, each, final)) for each in (unedited, own)])
    middle, worst = 100 * np.median(errors, axis=0), 100 * np.max(errors, axis=0)
    rows = [
        (name, *(f"{a:.1f} ({b:.1f})" for a, b in zip(middle[row], worst[row], strict=True)))
        for row, name in enumerate(("Before the drag", "The page's own result"))
    ]
    return table(("Centimetres from the polished result: median (worst)", "Human", "Character"), rows)


def measure() -> str:
    with studio_with(stand_upright(mascot(), "y", "z")) as client, chromium() as browser:
        return compare_drags(Tab(browser, client.address, "pose"))
