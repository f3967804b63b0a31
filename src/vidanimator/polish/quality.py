"""Figures for an animation that need no reference. Lower is better for all; docs/rigging.md defines them."""

from dataclasses import replace

import numpy as np

from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.human.joints import SIDES, side_joints
from vidanimator.model.motion import Motion
from vidanimator.polish.obstacles import sample_body
from vidanimator.polish.posed import Posed
from vidanimator.seed import SEED
from vidanimator.transfer.geometric import travel_scale
from vidanimator.transfer.stance import standing_legs

EDGES = 300  # sampled
MOST_FRAMES = 600  # spread over the clip, for the figures that need no neighbouring frames
STRETCHED = 0.02  # heights by which an edge's length changes


def measure_quality(animation: Animation, motion: Motion, character: Character) -> dict[str, float]:
    mesh, height = character.mesh, character.height
    posed = Posed(animation.skin, mesh.vertices, height, animation.fps, *animation.world())
    step = animation.frames // MOST_FRAMES + 1
    thinned = replace(posed, turns=posed.turns[::step], positions=posed.positions[::step])
    starts, ends = mesh.faces[np.random.default_rng(SEED).integers(len(mesh.faces), size=EDGES), :2].T
    lengths = np.linalg.norm(thinned.points(starts) - thinned.points(ends), axis=2)
    change = np.abs(lengths - np.linalg.norm(mesh.vertices[starts] - mesh.vertices[ends], axis=1))
    jerks = np.linalg.norm(np.diff(posed.points(starts[:40]), 3, axis=0), axis=2) * animation.fps**3
    figures = {
        "foot_slide": 100 * _slide(posed, motion) * animation.fps / height,
        "penetration": 100 * _penetration(thinned, mesh.faces),
        "edge_stretch": 100 * np.mean(change > STRETCHED * height),
        "jitter": jerks.sum() / max(jerks.size, 1) / height,
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def _slide(posed: Posed, motion: Motion) -> float:
    legs, still = standing_legs(posed.skin, posed.vertices), foot_contacts(motion).still[:-1]
    belt = 0.0
    if motion.treadmill is not None:
        belt = travel_scale(posed.skin, posed.vertices, legs, motion) * motion.treadmill[:, None]
    slides = [np.zeros(0)]
    for leg in legs:
        steps = np.diff(posed.points(posed.outline(leg.bones)) + belt, axis=0)[still[:, leg.side] > 0.99]
        slides.append(np.linalg.norm(steps[..., ::2], axis=2).min(axis=1))
    return float(np.concatenate(slides).sum() / max(sum(map(len, slides)), 1))


def _penetration(posed: Posed, faces: np.ndarray) -> float:
    body = sample_body(posed, faces, solid=True)
    lower_arms = [joint for side in SIDES for joint in side_joints(side, "ForeArm", "Hand")]
    own = np.isin(np.array(posed.skin.parts)[body.bones], lower_arms)
    points = posed.carried(body.points[own], body.bones[own])
    inside = np.zeros(points.shape[:2], bool)
    for obstacle in body.obstacles:
        inside |= (obstacle.measure(obstacle.to_rest(posed, points)) < 0) & (obstacle.measure(body.points[own]) > 0)
    return float(inside.sum() / max(inside.size, 1))
