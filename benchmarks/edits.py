"""Edits in the studio, each from the page's request until it holds the character's new animation, before polish.

The page also works a drag out by itself. That is timed too, and `drags.py` measures how close it comes.
"""

import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import against_first, seconds
from benchmarks.workload import DENSE_FACES, MOTION, mascot
from tests.server.serving import Client, serving
from tests.studio.driver import Tab, chromium
from vidanimator.edits.patches import PosePatch
from vidanimator.edits.pose import apply_pose_patches
from vidanimator.formats.bvh.writer import write_bvh
from vidanimator.formats.gltf.writer import write_mesh_glb
from vidanimator.model.character import Character
from vidanimator.rigging.predict import predict_rig
from vidanimator.rigging.skinning import build_actor
from vidanimator.rigging.upright import stand_upright
from vidanimator.transfer.geometric import transfer_motion

REPEATS = 9
PAUSE = 1.0  # seconds for which the user looks at one result before the next edit
DENSE_SELECTION = 20_000  # vertices
STEP = np.array([-20, 20])  # pixels by which a hand is dragged
# From an event of the pointer to the frame after the one that draws the character in the page's own result ("own"),
# or in another animation from the server.
WATCH = """(own) => {
  const stage = document.querySelector("[data-animation]");
  const next = (target, type) => new Promise((done) => target.addEventListener(type, done, {once: true}));
  const frame = () => new Promise(requestAnimationFrame);
  const began = next(window, own ? "pointermove" : "pointerup");
  const drawn = own
    ? began.then(() => next(stage.querySelector("canvas"), "drawn"))
    : new Promise((done) => new MutationObserver(done).observe(stage, {attributes: true})).then(frame);
  window.took = drawn.then(frame).then(async () => performance.now() - (await began).timeStamp);
}"""


def timed(work: Callable[[int], object], between: Callable[[], object], repeats: int = REPEATS) -> float:
    """The median."""
    times = []
    for repeat in range(repeats):
        between()
        time.sleep(PAUSE)
        times.append(seconds(partial(work, repeat)))
    return float(np.median(times))


def time_edit(client: Client, route: str, body: Callable[[int], dict], repeats: int = REPEATS) -> float:
    shown = {}

    def edit(repeat: int) -> None:
        state = client.post(f"edits/{route}", **body(repeat))
        results = client.until(lambda state: state["results"]["animation"] != shown["animation"], state)["results"]
        client.ask("GET", f"animation/{results['animation']}")
        client.ask("GET", f"motion/{results['human']}" if route == "motion" else f"parts/{results['rig']}")

    return timed(edit, lambda: shown.update(client.settled()["results"]), repeats)


def time_relabel(client: Client, character: Character, count: int, repeats: int = REPEATS) -> float:
    key = client.settled()["results"]["character"]
    centres = character.points[np.random.default_rng(0).integers(len(character.points), size=repeats)]
    chosen = [np.linalg.norm(character.points - centre, axis=1).argsort()[:count].tolist() for centre in centres]
    return time_edit(client, "weights", lambda n: {"character": key, "points": chosen[n], "part": "Spine1"}, repeats)


def time_drags(tab: Tab) -> list[float]:
    """The medians until the page's own result is drawn, and until the server's is."""

    def watched(own: bool, act: Callable[[], None]) -> float:
        tab.settle()
        tab.page.evaluate(WATCH, own)
        act()
        return tab.page.evaluate("window.took") / 1000

    times, mouse = [], tab.page.mouse
    for repeat in range(REPEATS):
        tab.settle()
        tab.go_to_frame(20 + 25 * repeat)
        tab.settle()
        mouse.move(*(hand := np.array(tab.handle("LeftHand"))))
        mouse.down()
        times.append([watched(True, partial(mouse.move, *(hand + STEP))), watched(False, mouse.up)])
    return np.median(times, axis=0).tolist()


@contextmanager
def studio_with(character: Character) -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        write_bvh(MOTION, folder / "dance.bvh")
        write_mesh_glb(character.mesh, folder / "hero.glb")
        (folder / "project.yaml").write_text("video: dance.bvh\ncharacter: {path: hero.glb, up: y, forward: z}\n")
        with serving(folder / "project.yaml", folder / "artifacts") as client:
            client.settled()
            gc.freeze()  # as the command does
            yield client


def measure() -> str:
    character = stand_upright(mascot(), "y", "z")
    actor, faces = build_actor(character, predict_rig(character)), f"{len(character.faces):,} faces"

    def patch(repeat: int) -> dict:
        return {"patch": {"kind": "pose", "time": repeat + 0.5, "joint": "LeftArm", "rotation": [0, 0, 40]}}

    def library(repeat: int) -> None:
        patches = [PosePatch(n + 0.5, "LeftArm", rotation=(0, 0, 40)) for n in range(repeat + 1)]
        transfer_motion(apply_pose_patches(MOTION, patches), actor)

    rows = {"Baseline: a pose edit's library calls": timed(library, lambda: None)}
    with studio_with(character) as client:
        rows[f"Pose edit, {faces}"] = time_edit(client, "motion", patch)
        rows[f"Relabelling 500 vertices, {faces}"] = time_relabel(client, character, 500)
        with chromium() as browser:
            own, served = time_drags(Tab(browser, client.address, "pose"))
            rows["From moving a hand until Chromium has drawn the page's own result"] = own
            rows["From letting go of a hand until Chromium has drawn the server's result"] = served
    with studio_with(dense := stand_upright(mascot(DENSE_FACES), "y", "z")) as client:
        name = f"Relabelling {DENSE_SELECTION:,} vertices, {len(dense.faces):,} faces"
        rows[name] = time_relabel(client, dense, DENSE_SELECTION, 3)
    return against_first(rows)
