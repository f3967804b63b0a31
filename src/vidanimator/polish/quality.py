"""Figures for an animation that need no reference. Lower is better for all; docs/rigging.md defines them."""

from dataclasses import replace

import numpy as np

from vidanimator.model.clip import Clip
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.performance import Performer
from vidanimator.model.retargeting.alignment import travel_scale
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import standing_legs
from vidanimator.model.roles import both_sides
from vidanimator.polish.obstacles import sample_body
from vidanimator.polish.posed import Posed
from vidanimator.seed import SEED

EDGES = 300  # sampled
MOST_FRAMES = 600  # spread over the clip, for the figures that need no neighbouring frames
STRETCHED = 0.02  # heights by which an edge's length changes


def measure_quality(human: Clip, performer: Performer) -> dict[str, float]:
    """Of the performer's first clip, which was made from `human`."""
    anatomy, clip = Anatomy.of(performer.actor), performer.clips[0]
    posed, height = Posed(anatomy, clip.fps, *clip.from_rest()), anatomy.height
    step = clip.frames // MOST_FRAMES + 1
    thinned = replace(posed, turns=posed.turns[::step], positions=posed.positions[::step])
    starts, ends = anatomy.faces[np.random.default_rng(SEED).integers(len(anatomy.faces), size=EDGES), :2].T
    lengths = np.linalg.norm(thinned.points(starts) - thinned.points(ends), axis=2)
    change = np.abs(lengths - np.linalg.norm(anatomy.vertices[starts] - anatomy.vertices[ends], axis=1))
    jerks = np.linalg.norm(np.diff(posed.points(starts[:40]), 3, axis=0), axis=2) * clip.fps**3
    figures = {
        "foot_slide": 100 * _slide(posed, human) * clip.fps / height,
        "penetration": 100 * _penetration(thinned),
        "edge_stretch": 100 * np.mean(change > STRETCHED * height),
        "jitter": jerks.sum() / max(jerks.size, 1) / height,
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def _slide(posed: Posed, human: Clip) -> float:
    legs, still = standing_legs(posed.anatomy), foot_contacts(human).still[:-1]
    belt = 0.0
    if human.treadmill is not None:
        belt = travel_scale(posed.anatomy, legs, human.skeleton) * human.treadmill[:, None]
    slides = [np.zeros(0)]
    for leg in legs:
        steps = np.diff(posed.points(posed.outline(leg.bones)) + belt, axis=0)[still[:, leg.side] > 0.99]
        slides.append(np.linalg.norm(steps[..., ::2], axis=2).min(axis=1))
    return float(np.concatenate(slides).sum() / max(sum(map(len, slides)), 1))


def _penetration(posed: Posed) -> float:
    body = sample_body(posed.anatomy, solid=True)
    own = np.array([part in both_sides("ForeArm", "Hand") for part in posed.anatomy.parts])[body.bones]
    points = posed.carried(body.points[own], body.bones[own])
    inside = np.zeros(points.shape[:2], bool)
    for obstacle in body.obstacles:
        inside |= (obstacle.measure(obstacle.to_rest(posed, points)) < 0) & (obstacle.measure(body.points[own]) > 0)
    return float(inside.sum() / max(inside.size, 1))
