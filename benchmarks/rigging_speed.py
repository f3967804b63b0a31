"""Times rigging, transfer and polish with their models loaded: `python -m benchmarks.rigging_speed`.

The baseline, timed in the same run, is skinning the small mesh for every frame with NumPy and SciPy.
"""

import time
import tracemalloc
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import numpy as np
import trimesh

from training.human.choreography import dance
from vidanimator.body.human import load_human
from vidanimator.character.animation import skin_points
from vidanimator.character.mesh import Mesh
from vidanimator.character.upright import Character, stand_upright
from vidanimator.formats.meshes import read_mesh
from vidanimator.rigging.predict import predict_rig
from vidanimator.transfer.geometric import transfer_motion
from vidanimator.transfer.polish import polish_animation

FRAMES = 300
DENSE_FACES = 500_000


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median, after one run that loads and compiles."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def densified(character: Character) -> Character:
    vertices, faces = character.points, character.faces
    while len(faces) < DENSE_FACES:
        split = np.arange(min(len(faces), (DENSE_FACES - len(faces)) // 3 + 1))
        vertices, faces = trimesh.remesh.subdivide(vertices, faces, split)
    return stand_upright(Mesh(vertices, faces), "y", "z")


def main() -> None:
    character = stand_upright(read_mesh(Path(str(files("vidanimator") / "samples/mascot.glb"))), "y", "z")
    dense, motion = densified(character), dance(load_human().joints, FRAMES / 8)
    rig = predict_rig(character)
    animation = transfer_motion(motion, character, rig)
    weights, transforms = animation.skin.matrix(), animation.transforms()
    baseline = seconds(lambda: [skin_points(character.mesh.vertices, weights, each) for each in transforms])
    rows = {
        f"Baseline: skinning {motion.frames} frames": baseline,
        f"Weights, {len(character.faces):,} faces": seconds(lambda: predict_rig(character)),
        f"Weights, {len(dense.faces):,} faces": seconds(lambda: predict_rig(dense), 1),
        "Transfer": seconds(lambda: transfer_motion(motion, character, rig)),
        "Polish": seconds(lambda: polish_animation(animation, motion, character)),
    }
    print("| Work | Seconds | Times the baseline |\n| --- | --- | --- |")
    for name, took in rows.items():
        print(f"| {name} | {took:.3f} | {took / baseline:.1f} |")
    tracemalloc.start()
    predict_rig(dense)
    print(f"\nThe dense mesh's weights allocate at most {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB of arrays.")


if __name__ == "__main__":
    main()
