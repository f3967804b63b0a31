"""Rigging, transfer and polish, with their models loaded."""

from benchmarks.timing import against_first, median_seconds
from benchmarks.workload import DENSE_FACES, MOTION, mascot
from vidanimator.model.animation import skin_points
from vidanimator.model.character import stand_upright
from vidanimator.polish.passes import polish_animation
from vidanimator.rigging.predict import predict_rig
from vidanimator.transfer.geometric import transfer_motion
from vidanimator.transfer.learned import transfer_learned


def measure() -> str:
    character, dense = (stand_upright(mesh, "y", "z") for mesh in (mascot(), mascot(DENSE_FACES)))
    animation = transfer_motion(MOTION, character, rig := predict_rig(character))
    vertices, weights, transforms = character.mesh.vertices, animation.skin.matrix(), animation.transforms()
    works = {
        "Baseline: skinning every frame with NumPy": lambda: [skin_points(vertices, weights, at) for at in transforms],
        "Weights": lambda: predict_rig(character),
        f"Weights, {len(dense.faces):,} faces": lambda: predict_rig(dense),
        "Transfer": lambda: transfer_motion(MOTION, character, rig),
        "`transfer=learned`": lambda: transfer_learned(MOTION, character, rig),
        "Polish": lambda: polish_animation(animation, MOTION, character),
    }
    return against_first({name: median_seconds(work) for name, work in works.items()})
