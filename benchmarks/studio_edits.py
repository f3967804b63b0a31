"""Times edits in the studio: `python -m benchmarks.studio_edits [--browser] [--dense]`.

Each is timed from the page's request until it holds the character's new animation, before polish. The baseline, timed
in the same run, is a pose edit's library calls alone, with no server, flow or store. CPU seconds are the whole
process's, which is the server and the client; on a busy machine they say more than the wall clock does.
"""

import argparse
import dataclasses
import gc
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.rigging_speed import densified
from tests.server.serving import Client, serving
from training.human.choreography import dance
from vidanimator.body.human import load_human
from vidanimator.character.upright import Character, stand_upright
from vidanimator.edits.patches import PosePatch
from vidanimator.edits.pose import apply_pose_patches
from vidanimator.formats.bvh import write_bvh
from vidanimator.formats.glb import write_glb
from vidanimator.formats.meshes import read_mesh
from vidanimator.rigging.predict import predict_rig
from vidanimator.sample_files import sample_character
from vidanimator.transfer.geometric import transfer_motion

FRAMES, FPS, REPEATS = 300, 30, 9
PAUSE = 1.0  # seconds for which the user looks at one result before the next edit
DENSE_SELECTION = 20_000  # vertices
MOTION = dance(load_human().joints, FRAMES / 8)
# From the release of a button to the frame after the one that draws another animation.
WATCH = """() => {
  const stage = document.querySelector("[data-animation]");
  const pressed = new Promise((done) => addEventListener("pointerup", (event) => done(event.timeStamp), {once: true}));
  const changed = new Promise((done) => new MutationObserver(done).observe(stage, {attributes: true}));
  const frame = () => new Promise(requestAnimationFrame);
  window.took = changed.then(frame).then(frame).then(async () => performance.now() - await pressed);
}"""


def timed(work: Callable[[int], object], between: Callable[[], object], repeats: int = REPEATS) -> np.ndarray:
    """The median wall and CPU seconds."""
    times = []
    for repeat in range(repeats):
        between()
        time.sleep(PAUSE)
        start = time.perf_counter(), time.process_time()
        work(repeat)
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return np.median(times, axis=0)


def time_edit(client: Client, route: str, body: Callable[[int], dict], repeats: int = REPEATS) -> np.ndarray:
    shown = {}

    def edit(repeat: int) -> None:
        state = client.post(f"edits/{route}", **body(repeat))
        results = client.until(lambda state: state["results"]["animation"] != shown["animation"], state)["results"]
        client.ask("GET", f"animation/{results['animation']}")
        client.ask("GET", f"motion/{results['human']}" if route == "motion" else f"parts/{results['rig']}")

    return timed(edit, lambda: shown.update(client.settled()["results"]), repeats)


def time_relabel(client: Client, character: Character, count: int, repeats: int = REPEATS) -> np.ndarray:
    key = client.settled()["results"]["character"]
    centres = character.points[np.random.default_rng(0).integers(len(character.points), size=repeats)]
    chosen = [np.linalg.norm(character.points - centre, axis=1).argsort()[:count].tolist() for centre in centres]
    return time_edit(client, "weights", lambda n: {"character": key, "points": chosen[n], "part": "Spine1"}, repeats)


def time_in_browser(client: Client) -> np.ndarray:
    from tests.studio.driver import Tab, chromium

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
    return np.array([np.median(times), np.nan])


@contextmanager
def studio_with(character: Character) -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        write_bvh(dataclasses.replace(MOTION, fps=FPS), folder / "dance.bvh")
        write_glb(character.mesh, None, folder / "hero.glb")
        (folder / "project.yaml").write_text("video: dance.bvh\ncharacter: {path: hero.glb, up: y, forward: z}\n")
        with serving(folder / "project.yaml", folder / "artifacts") as client:
            client.settled()
            gc.freeze()  # as the command does
            yield client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", action="store_true", help="also drag a hand in Chromium, and time it on screen")
    parser.add_argument("--dense", action="store_true", help="also relabel a mesh of 500,000 faces")
    options = parser.parse_args()
    character = stand_upright(read_mesh(sample_character("mascot")), "y", "z")
    rig, faces = predict_rig(character), f"{len(character.faces):,} faces"

    def patch(repeat: int) -> dict:
        return {"patch": {"kind": "pose", "time": repeat + 0.5, "joint": "LeftArm", "rotation": [0, 0, 40]}}

    def library(repeat: int) -> None:
        patches = [PosePatch(n + 0.5, "LeftArm", rotation=(0, 0, 40)) for n in range(repeat + 1)]
        transfer_motion(apply_pose_patches(MOTION, patches), character, rig)

    rows = {"Baseline: a pose edit's library calls": timed(library, lambda: None)}
    with studio_with(character) as client:
        rows[f"Pose edit, {faces}"] = time_edit(client, "motion", patch)
        rows[f"Relabelling 500 vertices, {faces}"] = time_relabel(client, character, 500)
        if options.browser:
            rows["Dragging a hand in Chromium, until it is drawn"] = time_in_browser(client)
    if options.dense:
        with studio_with(dense := densified(character)) as client:
            name = f"Relabelling {DENSE_SELECTION:,} vertices, {len(dense.faces):,} faces"
            rows[name] = time_relabel(client, dense, DENSE_SELECTION, 3)
    baseline = next(iter(rows.values()))[0]
    print("| Work | Seconds | CPU seconds | Times the baseline |\n| --- | --- | --- | --- |")
    for name, (wall, processor) in rows.items():
        print(f"| {name} | {wall:.3f} | {processor:.3f} | {wall / baseline:.1f} |".replace("nan", ""))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"\nThe process's memory peaked at {peak / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
