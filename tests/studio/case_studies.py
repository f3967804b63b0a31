"""The tutorial's three lessons, as gestures in the weight editor. Each yields at the moments that it pictures."""

from pathlib import Path

from vidanimator.project.load import project_from_file
from vidanimator.project.saving import project_text

EXAMPLES = Path(__file__).parents[2] / "examples" / "tutorial"


def copy_example(name, folder, video=None):
    """The studio saves into the file that it opens."""
    project = project_from_file(EXAMPLES / f"{name}.yaml", {"video.path": video} if video else {})
    (file := folder / f"{name}.yaml").write_text(project_text(project, folder), "utf-8")
    return file


def arm(tab):
    at = tab.ruler()
    tab.drag(at(-0.5, 0.56), at(-0.25, 0.3), button="right")
    yield "selected"
    tab.press("Copy the other side")


def head(tab):
    tab.press("Chest", "Parts")
    for _ in range(6):
        tab.page.keyboard.press("d")
    yield "found"
    at = tab.ruler()
    tab.drag(at(-0.3, 1.02), at(0.3, 0.64), button="right")
    tab.press("Head", "Parts")


def flower(tab):
    at = tab.ruler()
    for part, top, bottom in ("Left thigh", 0.29, 0.16), ("Left shin", 0.18, 0.07), ("Left foot", 0.08, -0.02):
        tab.drag(at(-0.2, top), at(0.2, bottom), button="right")
        tab.press(part, "Parts")
        tab.settle()
    tab.page.get_by_role("switch", name="Edit both sides at once").click()
    for part, near, far, top in ("Left upper arm", 0.05, 0.21, 0.45), ("Left forearm", 0.2, 0.45, 0.51):
        tab.drag(at(near, top), at(far, 0.3), button="right")
        tab.press(part, "Parts")
        tab.settle()
    yield "labelled"
