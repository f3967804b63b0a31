"""Generated upright characters: people, chibis, brutes, blobs and boxes with limbs, dinosaurs, birds and snowmen."""

from itertools import pairwise

import numpy as np

from training.rigging.figure import Figure, X, Y, Z, chain_weights, ramp, unit
from training.rigging.generated.accessories import add_tail
from training.rigging.generated.limbs import LEG, add_arms, add_legs, add_wings
from training.rigging.generated.shapes import ball, blob, loft, profile, squareness
from training.rigging.randomizer import Randomizer
from vidanimator.model.human.joints import INDEX
from vidanimator.model.roles import SIDES

SPINE = ("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head")
TRUNK_RINGS = 13

# Ranges of leg length, trunk length, head height, trunk half-width and arm length, in heights.
BUILDS = {
    "person": ((0.42, 0.56), (0.28, 0.36), (0.11, 0.2), (0.06, 0.12), (0.32, 0.44)),
    "chibi": ((0.14, 0.38), (0.18, 0.33), (0.28, 0.58), (0.07, 0.19), (0.2, 0.48)),
    "brute": ((0.2, 0.42), (0.35, 0.55), (0.12, 0.3), (0.12, 0.28), (0.38, 0.75)),
    "chubby": ((0.1, 0.28), (0.35, 0.55), (0.2, 0.42), (0.15, 0.3), (0.22, 0.6)),
    "lanky": ((0.35, 0.62), (0.15, 0.35), (0.12, 0.4), (0.03, 0.09), (0.3, 0.6)),
    "blob": ((0.08, 0.42), (0.25, 0.45), (0.25, 0.5), (0.1, 0.38), (0.2, 0.65)),
    "leaning": ((0.22, 0.55), (0.35, 0.65), (0.13, 0.35), (0.1, 0.22), (0.12, 0.35)),
}
ODDS = {"person": 1.5, "chibi": 2.6, "brute": 1.6, "chubby": 2, "lanky": 1, "blob": 2, "leaning": 1.2}


def make_biped(rand: Randomizer, legs: bool = True) -> Figure:
    build = rand.weighted(ODDS if legs else {"chibi": 1, "chubby": 3, "blob": 3, "brute": 1})
    leg, trunk, head, width, arm = (rand(*limits) for limits in BUILDS[build])
    lean = rand.angle(25, 85) if build == "leaning" else rand.pick(0, rand.angle(-4, 8), rand.angle(-4, 20))
    up, hips = Y * np.cos(lean) + Z * np.sin(lean), Y * (leg if legs else 0.1 * trunk)
    rand.boxy = rand.chance(0.1)
    depth = rand(0.9, 1.3) if build == "leaning" else rand.pick(rand(0.55, 0.85), rand(0.7, 1.1))
    thin = build == "lanky" or rand.chance(0.5 if build == "blob" or not legs else 0.1)
    arm_radius = rand(0.008, 0.025) if thin else min(width * rand(0.2, 0.5), trunk * 0.25, arm * 0.25)
    seat = min(trunk * rand(0.06, 0.28), leg * rand(0.25, 0.55)) if legs else hips[1]

    figure = Figure()
    if build == "blob":
        chest, widths = _add_blob(figure, rand, hips, up, seat, trunk, head, width, depth)
    else:
        chest, widths = _add_trunk(figure, rand, hips, up, seat, trunk, width, depth, arm_radius, legs)
        _add_head(figure, rand, build, up, head, widths[1])
    trunk_vertices = np.flatnonzero(figure.weights[:, INDEX["Head"]] < 0.5)
    shoulder = chest + X * max(widths[1] * rand(0.68, 0.98), widths[1] - 1.5 * arm_radius)
    if rand.boxy or rand.chance(0.06):  # arms that hang beside the trunk, as a toy's do
        shoulder = chest + X * (widths[1] + arm_radius * rand(0.3, 1))
    _add_collars(figure, chest, shoulder, arm_radius)
    arms = rand.weighted({"arms": 20, "wings": 8 if build == "leaning" else 0.8, "none": 0.8 if legs else 6})
    if arms == "arms":
        add_arms(figure, rand, shoulder, arm, arm_radius)
    elif arms == "wings":
        add_wings(figure, rand, shoulder, rand(0.35, 1.1), None)
    else:
        figure.place(["LeftArm", "LeftForeArm", "LeftHand"], [shoulder] * 3)

    if legs:
        _add_stance(figure, rand, hips, widths[0], thin and rand.chance(0.8), build == "leaning")
    else:
        figure.place([*LEG, "LeftToeBase"], [hips] * 4)
    if legs and not thin and rand.chance(0.75):
        _soften_trunk(figure, rand, trunk_vertices, arms != "none")
    if build == "leaning" and rand.chance(0.85):
        add_tail(figure, rand, hips, rand(0.3, 1.3), widths[0] * rand(0.6, 1), -unit(up + Z * rand(0.3, 2)))
    return figure


def _add_trunk(
    figure: Figure,
    rand: Randomizer,
    hips: np.ndarray,
    up: np.ndarray,
    seat: float,
    length: float,
    width: float,
    depth: float,
    arm_radius: float,
    legs: bool,
) -> tuple[np.ndarray, tuple[float, float]]:
    """Returns the point between the shoulders, and the half-widths at the hips and there."""
    outline = rand.pick(
        [0.9, 0.95, 0.8, 0.95, 1],
        [0.6, 0.65, 0.75, 1, 1.1],
        [0.95, 1.05, 0.95, 0.8, 0.6],
        [0.75, 1, 1.05, 0.95, 0.7],
        [1, 1, 1, 1, 1],
        [1, 0.85, 0.45, 0.9, 1] if legs else [0.95, 1.1, 0.55, 0.8, 0.65],
    )
    outline = [1] * 5 if rand.boxy else outline
    along = np.linspace(-seat, length, TRUNK_RINGS)
    radii = width * profile([value * rand(0.88, 1.12) for value in outline], TRUNK_RINGS)
    radii[[0, 1, -2, -1]] *= 1 if rand.boxy else rand.pick([1, 1, 1, 1], [0.5, 0.88, 0.92, 0.55], [0.7, 0.95, 1, 0.7])
    shape = loft(hips + np.outer(along, up), radii, X, depth, rand.pick(8, 12, 16), squareness(rand))
    shoulders = length - np.clip(arm_radius * rand(0.9, 1.5), 0.1 * length, 0.3 * length)
    starts = [0.11 * length, 0.22 * length, 0.56 * length, 1.02 * length]
    figure.add(
        shape, chain_weights((shape[0] - hips) @ up, SPINE[:5], starts, max(length * rand(0.1, 0.2), 0.45 * width))
    )
    figure.place(SPINE[:5], hips + np.outer([0, *starts[:3], 0.97 * length], up))
    return hips + shoulders * up, (float(radii[2]), float(np.interp(shoulders, along, radii)))


def _add_blob(
    figure: Figure,
    rand: Randomizer,
    hips: np.ndarray,
    up: np.ndarray,
    seat: float,
    trunk: float,
    head: float,
    width: float,
    depth: float,
) -> tuple[np.ndarray, tuple[float, float]]:
    """Head and trunk as one egg, pear, box or bean. All that lies clear above the arms is the head."""
    heights = -np.cos(np.linspace(0.15, np.pi - 0.15, 17))
    along, square = (heights + 1) / 2 * (seat + trunk + head) - seat, squareness(rand)
    taper = profile([rand(0.8, 1.1), rand(0.9, 1.1), rand(0.7, 1.1), rand(0.5, 1.15)], 17)
    radii = width * taper * (1 - np.abs(heights) ** square) ** (1 / square)
    curl = np.outer(np.minimum(heights, 0) ** 2, Z) * rand.pick(0, 0, 0, rand(-0.5, 0.1))
    shape = loft(hips + np.outer(along, up) + curl, radii, X, depth, rand.pick(8, 12, 16), rand.pick(2, square))
    starts = trunk * np.array([0.11, 0.22, 0.56, 0.96, 1.12])
    figure.add(shape, chain_weights((shape[0] - hips) @ up, SPINE, starts, max(0.3 * trunk, 0.8 * width)))
    figure.place(SPINE, hips + np.outer([0, *starts], up))
    at_hips, at_shoulders = np.interp([0.05 * trunk, 0.82 * trunk], along, radii)
    return hips + 0.82 * trunk * up, (float(at_hips), float(at_shoulders))


def _add_head(figure: Figure, rand: Randomizer, build: str, up: np.ndarray, height: float, shoulders: float) -> None:
    neck = rand.pick(0, rand(0, 0.03), rand(0.02, 0.06))
    if build in ("leaning", "lanky") and rand.chance(0.5):
        neck = rand(0.05, 0.3)
    rise, base = unit(up + Y * rand(0, 1.5)), figure.joint("Neck")
    half = height / 2 * np.array([rand(0.7, 1.35), 1, rand(0.75, 1.25)])
    centre = base + rise * neck + Y * half[1] * rand(0.65, 1) + Z * half[2] * rand(-0.05, 0.3)
    if build == "leaning":
        half *= [0.8, 1, rand(1, 1.8)]
        centre = base + rise * (neck + half[1] * 0.5) + Z * half[2] * 0.5
    if build == "brute" and rand.chance(0.4):
        centre += Z * shoulders * rand(0.1, 0.5) - Y * half[1] * rand(0, 0.6)
    joint = base + rise * (neck + 0.015 + 0.08 * height)
    figure.place(["Head"], [joint])
    radius = min(half[0], shoulders) * (rand(0.6, 1) if build == "leaning" else rand(0.25, 0.9))
    path = np.stack([base - up * radius * 0.5, (base + joint) / 2, joint, centre])
    shape = loft(path, radius * np.array([1.2, 1, 1, 1]), X)
    figure.add(shape, chain_weights((shape[0] - joint) @ rise, ["Neck", "Head"], [0], 0.015 + 0.3 * neck))
    vertices, faces = blob(centre, half, squareness(rand), rand.pick(8, 12, 16))
    vertices[:, 0] *= 1 + rand(-0.3, 0.3) * (vertices[:, 1] - centre[1]) / half[1]
    figure.add((vertices, faces), "Head")


def _add_collars(figure: Figure, chest: np.ndarray, shoulder: np.ndarray, radius: float) -> None:
    figure.place(["LeftShoulder"], [chest + 0.3 * (shoulder - chest)])
    offsets = figure.vertices - chest
    reach = max(1.5 * radius, 0.04)
    hold = ramp(np.abs(offsets[:, 0]) - 0.5 * shoulder[0], 0.3 * shoulder[0])
    hold *= ramp(reach - np.hypot(offsets[:, 1], 0.6 * offsets[:, 2]), 0.6 * reach) * figure.weights[:, INDEX["Spine2"]]
    figure.weights[:, INDEX["Spine2"]] -= 0.8 * hold
    figure.weights[:, INDEX["LeftShoulder"]] += 0.8 * hold * (offsets[:, 0] > 0)
    figure.weights[:, INDEX["RightShoulder"]] += 0.8 * hold * (offsets[:, 0] <= 0)


def _soften_trunk(figure: Figure, rand: Randomizer, chosen: np.ndarray, has_arms: bool) -> None:
    """Share the trunk among its nearest bones, broadly, as the automatic weights that artists start from do."""
    bones = list(pairwise(SPINE))
    for side in SIDES:
        bones += [(side + "UpLeg", side + "Leg"), (side + "Shoulder", side + "Arm")]
        bones += [(side + "Arm", side + "ForeArm")] * has_arms
    starts, ends = (np.array([figure.joint(bone[end]) for bone in bones]) for end in (0, 1))
    offsets, axes = figure.vertices[chosen, None] - starts, ends - starts
    along = np.clip(np.sum(offsets * axes, axis=2) / (np.sum(axes**2, axis=1) + 1e-9), 0.1, 0.9)
    closeness = (np.linalg.norm(offsets - along[..., None] * axes, axis=2) + 0.005) ** -rand(5, 9)
    closeness[:, [name.endswith("Arm") for name, _ in bones]] *= 0.4
    share = rand(0.5, 1) * (1 - figure.weights[chosen, INDEX["Head"], None] * 2)
    figure.weights[chosen] *= 1 - share
    columns = [INDEX[name] for name, _ in bones]
    figure.weights[np.ix_(chosen, columns)] += share * closeness / closeness.sum(axis=1, keepdims=True)


def _add_stance(figure: Figure, rand: Randomizer, hips: np.ndarray, width: float, thin: bool, crouched: bool) -> None:
    length = hips[1]
    radius = rand(0.01, 0.028) if thin else min(width * rand(0.28, 0.58), length * 0.5)
    apart = max(width * rand(0.45, 0.8), radius * rand(0.85, 1.2)) * (rand(1.1, 1.5) if crouched else 1)
    hip = hips + X * apart
    ankle = X * (apart + length * rand.pick(0, rand(-0.02, 0.1), rand(0, 0.22))) + Z * length * rand(-0.08, 0.03)
    ankle[1] = min(rand(0.02, 0.05), 0.2 * length)
    bend = rand(0.08, 0.3) if crouched or rand.chance(0.07) else rand(0, 0.05)
    knee = hip + (ankle - hip) * rand(0.47, 0.53) + Z * length * bend
    foot = 0 if rand.chance(0.12) else radius * rand(0.3, 1) + rand(0.03, 0.13)
    add_legs(figure, rand, [hip, knee, ankle], radius, LEG, foot)
    if rand.chance(0.12):
        figure.add(ball(knee + Z * radius * 0.6, radius * 0.7), "LeftLeg", mirrored=True)
