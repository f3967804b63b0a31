"""Rigging, transfer and polish, with their models loaded."""

from benchmarks.timing import against_first, median_seconds
from benchmarks.workload import DENSE_FACES, MOTION, mascot
from vidanimator.model.performance import Performance
from vidanimator.model.skin import skin_points
from vidanimator.polish.polishing import polish_clip
from vidanimator.rigging.automatic import rig_mesh
from vidanimator.rigging.predict import predict_rig
from vidanimator.rigging.skinning import build_actor
from vidanimator.rigging.upright import stand_upright
from vidanimator.transfer.geometric import transfer_motion
from vidanimator.transfer.learned import transfer_learned


def measure() -> str:
    character, dense = (stand_upright(mesh, "y", "z") for mesh in (mascot(), mascot(DENSE_FACES)))
    actor = build_actor(character, rig := predict_rig(character))
    performance = Performance.solo(actor, clip := transfer_motion(MOTION, actor))
    vertices, weights, transforms = actor.mesh.vertices, performance.weights(), performance.transforms()
    works = {
        "Baseline: skinning every frame with NumPy": lambda: [skin_points(vertices, weights, at) for at in transforms],
        "Weights": lambda: predict_rig(character),
        f"Weights, {len(dense.faces):,} faces": lambda: predict_rig(dense),
        "Bones and skin": lambda: build_actor(character, rig),
        "Transfer": lambda: transfer_motion(MOTION, actor),
        "`transfer=learned`": lambda: transfer_learned(MOTION, actor, rig_mesh),
        "Polish": lambda: polish_clip(MOTION, actor, clip),
    }
    return against_first({name: median_seconds(work) for name, work in works.items()})
