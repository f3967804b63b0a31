"""Edits in the studio, each from the page's request until it holds the character's new animation, before polish."""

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
# From the release of a button to the frame after the one that draws another animation.
WATCH = """() => {
  const stage = document.querySelector("[data-animation]");
  const pressed = new Promise((done) => addEventListener("pointerup", (event) => done(event.timeStamp), {once: true}));
  const changed = new Promise((done) => new MutationObserver(done).observe(stage, {attributes: true}));
  const frame = () => new Promise(requestAnimationFrame);
  window.took = changed.then(frame).then(frame).then(async () => performance.now() - await pressed);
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


def time_in_browser(client: Client) -> float:
    times = []
    with chromium() as browser:
        tab = Tab(browser, client.address, "pose")
        for repeat in range(REPEATS):
            tab.settle()
            tab.go_to_frame(20 + 25 * repeat)
            tab.settle()
            x, y = tab.handle("LeftHand")
            tab.page.mouse.move(x, y)
            tab.page.mouse.down()
            tab.page.mouse.move(x - 20, y + 20)
            tab.settle()
            tab.page.evaluate(WATCH)
            tab.page.mouse.up()
            times.append(tab.page.evaluate("window.took") / 1000)
    return float(np.median(times))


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
        rows["From letting go of a hand until Chromium has drawn the result"] = time_in_browser(client)
    with studio_with(dense := stand_upright(mascot(DENSE_FACES), "y", "z")) as client:
        name = f"Relabelling {DENSE_SELECTION:,} vertices, {len(dense.faces):,} faces"
        rows[name] = time_relabel(client, dense, DENSE_SELECTION, 3)
    return against_first(rows)
