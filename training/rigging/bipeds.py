"""Generated upright characters: people, chibis, brutes, blobs and boxes with limbs, dinosaurs, birds and snowmen."""

from itertools import pairwise

import numpy as np

from training.rigging.accessories import add_tail
from training.rigging.dice import Dice
from training.rigging.figure import Figure, X, Y, Z, chain_weights, ramp, unit
from training.rigging.limbs import LEG, add_arms, add_legs, add_wings
from training.rigging.shapes import ball, blob, loft, profile, squareness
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


def make_biped(dice: Dice, legs: bool = True) -> Figure:
    build = dice.weighted(ODDS if legs else {"chibi": 1, "chubby": 3, "blob": 3, "brute": 1})
    leg, trunk, head, width, arm = (dice(*limits) for limits in BUILDS[build])
    lean = dice.angle(25, 85) if build == "leaning" else dice.pick(0, dice.angle(-4, 8), dice.angle(-4, 20))
    up, hips = Y * np.cos(lean) + Z * np.sin(lean), Y * (leg if legs else 0.1 * trunk)
    dice.boxy = dice.chance(0.1)
    depth = dice(0.9, 1.3) if build == "leaning" else dice.pick(dice(0.55, 0.85), dice(0.7, 1.1))
    thin = build == "lanky" or dice.chance(0.5 if build == "blob" or not legs else 0.1)
    arm_radius = dice(0.008, 0.025) if thin else min(width * dice(0.2, 0.5), trunk * 0.25, arm * 0.25)
    seat = min(trunk * dice(0.06, 0.28), leg * dice(0.25, 0.55)) if legs else hips[1]

    figure = Figure()
    if build == "blob":
        chest, widths = _add_blob(figure, dice, hips, up, seat, trunk, head, width, depth)
    else:
        chest, widths = _add_trunk(figure, dice, hips, up, seat, trunk, width, depth, arm_radius, legs)
        _add_head(figure, dice, build, up, head, widths[1])
    trunk_vertices = np.flatnonzero(figure.weights[:, INDEX["Head"]] < 0.5)
    shoulder = chest + X * max(widths[1] * dice(0.68, 0.98), widths[1] - 1.5 * arm_radius)
    if dice.boxy or dice.chance(0.06):  # arms that hang beside the trunk, as a toy's do
        shoulder = chest + X * (widths[1] + arm_radius * dice(0.3, 1))
    _add_collars(figure, chest, shoulder, arm_radius)
    arms = dice.weighted({"arms": 20, "wings": 8 if build == "leaning" else 0.8, "none": 0.8 if legs else 6})
    if arms == "arms":
        add_arms(figure, dice, shoulder, arm, arm_radius)
    elif arms == "wings":
        add_wings(figure, dice, shoulder, dice(0.35, 1.1), None)
    else:
        figure.place(["LeftArm", "LeftForeArm", "LeftHand"], [shoulder] * 3)

    if legs:
        _add_stance(figure, dice, hips, widths[0], thin and dice.chance(0.8), build == "leaning")
    else:
        figure.place([*LEG, "LeftToeBase"], [hips] * 4)
    if legs and not thin and dice.chance(0.75):
        _soften_trunk(figure, dice, trunk_vertices, arms != "none")
    if build == "leaning" and dice.chance(0.85):
        add_tail(figure, dice, hips, dice(0.3, 1.3), widths[0] * dice(0.6, 1), -unit(up + Z * dice(0.3, 2)))
    return figure


def _add_trunk(
    figure: Figure,
    dice: Dice,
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
    outline = dice.pick(
        [0.9, 0.95, 0.8, 0.95, 1],
        [0.6, 0.65, 0.75, 1, 1.1],
        [0.95, 1.05, 0.95, 0.8, 0.6],
        [0.75, 1, 1.05, 0.95, 0.7],
        [1, 1, 1, 1, 1],
        [1, 0.85, 0.45, 0.9, 1] if legs else [0.95, 1.1, 0.55, 0.8, 0.65],
    )
    outline = [1] * 5 if dice.boxy else outline
    along = np.linspace(-seat, length, TRUNK_RINGS)
    radii = width * profile([value * dice(0.88, 1.12) for value in outline], TRUNK_RINGS)
    radii[[0, 1, -2, -1]] *= 1 if dice.boxy else dice.pick([1, 1, 1, 1], [0.5, 0.88, 0.92, 0.55], [0.7, 0.95, 1, 0.7])
    shape = loft(hips + np.outer(along, up), radii, X, depth, dice.pick(8, 12, 16), squareness(dice))
    shoulders = length - np.clip(arm_radius * dice(0.9, 1.5), 0.1 * length, 0.3 * length)
    starts = [0.11 * length, 0.22 * length, 0.56 * length, 1.02 * length]
    figure.add(
        shape, chain_weights((shape[0] - hips) @ up, SPINE[:5], starts, max(length * dice(0.1, 0.2), 0.45 * width))
    )
    figure.place(SPINE[:5], hips + np.outer([0, *starts[:3], 0.97 * length], up))
    return hips + shoulders * up, (float(radii[2]), float(np.interp(shoulders, along, radii)))


def _add_blob(
    figure: Figure,
    dice: Dice,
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
    along, square = (heights + 1) / 2 * (seat + trunk + head) - seat, squareness(dice)
    taper = profile([dice(0.8, 1.1), dice(0.9, 1.1), dice(0.7, 1.1), dice(0.5, 1.15)], 17)
    radii = width * taper * (1 - np.abs(heights) ** square) ** (1 / square)
    curl = np.outer(np.minimum(heights, 0) ** 2, Z) * dice.pick(0, 0, 0, dice(-0.5, 0.1))
    shape = loft(hips + np.outer(along, up) + curl, radii, X, depth, dice.pick(8, 12, 16), dice.pick(2, square))
    starts = trunk * np.array([0.11, 0.22, 0.56, 0.96, 1.12])
    figure.add(shape, chain_weights((shape[0] - hips) @ up, SPINE, starts, max(0.3 * trunk, 0.8 * width)))
    figure.place(SPINE, hips + np.outer([0, *starts], up))
    at_hips, at_shoulders = np.interp([0.05 * trunk, 0.82 * trunk], along, radii)
    return hips + 0.82 * trunk * up, (float(at_hips), float(at_shoulders))


def _add_head(figure: Figure, dice: Dice, build: str, up: np.ndarray, height: float, shoulders: float) -> None:
    neck = dice.pick(0, dice(0, 0.03), dice(0.02, 0.06))
    if build in ("leaning", "lanky") and dice.chance(0.5):
        neck = dice(0.05, 0.3)
    rise, base = unit(up + Y * dice(0, 1.5)), figure.joint("Neck")
    half = height / 2 * np.array([dice(0.7, 1.35), 1, dice(0.75, 1.25)])
    centre = base + rise * neck + Y * half[1] * dice(0.65, 1) + Z * half[2] * dice(-0.05, 0.3)
    if build == "leaning":
        half *= [0.8, 1, dice(1, 1.8)]
        centre = base + rise * (neck + half[1] * 0.5) + Z * half[2] * 0.5
    if build == "brute" and dice.chance(0.4):
        centre += Z * shoulders * dice(0.1, 0.5) - Y * half[1] * dice(0, 0.6)
    joint = base + rise * (neck + 0.015 + 0.08 * height)
    figure.place(["Head"], [joint])
    radius = min(half[0], shoulders) * (dice(0.6, 1) if build == "leaning" else dice(0.25, 0.9))
    path = np.stack([base - up * radius * 0.5, (base + joint) / 2, joint, centre])
    shape = loft(path, radius * np.array([1.2, 1, 1, 1]), X)
    figure.add(shape, chain_weights((shape[0] - joint) @ rise, ["Neck", "Head"], [0], 0.015 + 0.3 * neck))
    vertices, faces = blob(centre, half, squareness(dice), dice.pick(8, 12, 16))
    vertices[:, 0] *= 1 + dice(-0.3, 0.3) * (vertices[:, 1] - centre[1]) / half[1]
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


def _soften_trunk(figure: Figure, dice: Dice, chosen: np.ndarray, has_arms: bool) -> None:
    """Share the trunk among its nearest bones, broadly, as the automatic weights that artists start from do."""
    bones = list(pairwise(SPINE))
    for side in SIDES:
        bones += [(side + "UpLeg", side + "Leg"), (side + "Shoulder", side + "Arm")]
        bones += [(side + "Arm", side + "ForeArm")] * has_arms
    starts, ends = (np.array([figure.joint(bone[end]) for bone in bones]) for end in (0, 1))
    offsets, axes = figure.vertices[chosen, None] - starts, ends - starts
    along = np.clip(np.sum(offsets * axes, axis=2) / (np.sum(axes**2, axis=1) + 1e-9), 0.1, 0.9)
    closeness = (np.linalg.norm(offsets - along[..., None] * axes, axis=2) + 0.005) ** -dice(5, 9)
    closeness[:, [name.endswith("Arm") for name, _ in bones]] *= 0.4
    share = dice(0.5, 1) * (1 - figure.weights[chosen, INDEX["Head"], None] * 2)
    figure.weights[chosen] *= 1 - share
    columns = [INDEX[name] for name, _ in bones]
    figure.weights[np.ix_(chosen, columns)] += share * closeness / closeness.sum(axis=1, keepdims=True)


def _add_stance(figure: Figure, dice: Dice, hips: np.ndarray, width: float, thin: bool, crouched: bool) -> None:
    length = hips[1]
    radius = dice(0.01, 0.028) if thin else min(width * dice(0.28, 0.58), length * 0.5)
    apart = max(width * dice(0.45, 0.8), radius * dice(0.85, 1.2)) * (dice(1.1, 1.5) if crouched else 1)
    hip = hips + X * apart
    ankle = X * (apart + length * dice.pick(0, dice(-0.02, 0.1), dice(0, 0.22))) + Z * length * dice(-0.08, 0.03)
    ankle[1] = min(dice(0.02, 0.05), 0.2 * length)
    bend = dice(0.08, 0.3) if crouched or dice.chance(0.07) else dice(0, 0.05)
    knee = hip + (ankle - hip) * dice(0.47, 0.53) + Z * length * bend
    foot = 0 if dice.chance(0.12) else radius * dice(0.3, 1) + dice(0.03, 0.13)
    add_legs(figure, dice, [hip, knee, ankle], radius, LEG, foot)
    if dice.chance(0.12):
        figure.add(ball(knee + Z * radius * 0.6, radius * 0.7), "LeftLeg", mirrored=True)
