"""Generated arms, legs and wings. Each is built on the left and mirrored."""

from collections.abc import Sequence

import numpy as np

from training.rigging.figure import Figure, X, Y, Z, chain_weights, ramp, unit
from training.rigging.generated.shapes import (
    along_loft,
    arc,
    ball,
    blade,
    blob,
    heading,
    loft,
    profile,
    spike,
    squareness,
)
from training.rigging.randomizer import Randomizer
from vidanimator.rigging.labels import LABEL_MIRROR, LABELS

ARM = ("LeftArm", "LeftForeArm", "LeftHand")
LEG = ("LeftUpLeg", "LeftLeg", "LeftFoot")
FORELEG = ("LeftForeUpperLeg", "LeftForeLowerLeg", "LeftForeFoot")
RINGS = 13


def add_arms(figure: Figure, rand: Randomizer, shoulder: np.ndarray, length: float, radius: float) -> None:
    """Straight out to the sides; augmentation poses them."""
    style = rand.weighted({"plain": 7, "flipper": 1.2, "stub": 1.2, "floating": 0.15})
    hand = length * (rand(0.18, 0.33) if style == "plain" else 0.22)
    wrist = shoulder + X * (length - hand)
    elbow = (shoulder + wrist) / 2 + X * length * rand(-0.02, 0.02) - Z * length * rand(0, 0.03)
    figure.place(ARM, [shoulder, elbow, wrist])
    if style == "floating":
        figure.add(ball(wrist + X * hand / 2, hand * rand(0.5, 1)), "LeftHand", mirrored=True)
        return
    bleed(figure, shoulder, X, radius * rand(1.1, 1.8), "LeftArm")
    if style != "plain":
        flat = rand(0.15, 0.5) if style == "flipper" else rand(0.8, 1.2)
        widths = profile([1, rand(0.9, 1.5), rand(0.8, 1.6), rand(0.7, 1.2), 0.4], RINGS) * radius / flat**0.5
        path = arc(shoulder - X * radius, X * (length + radius), rings=RINGS)
        shape = loft(path, widths, rand.pick(Z, Z, Y), flat)
        starts = [elbow[0], wrist[0]]
        figure.add(shape, chain_weights(shape[0][:, 0], ARM, starts, length * 0.1), mirrored=True)
        return
    end = add_limb(figure, rand, [shoulder, elbow, wrist], radius, ARM, Z, rand(0.5, 2))
    _add_hand(figure, rand, wrist, hand, end)


def add_legs(
    figure: Figure, rand: Randomizer, joints: Sequence[np.ndarray], radius: float, labels: Sequence[str], foot: float
) -> None:
    """`joints` are hip, knee and ankle; `foot` is the foot's length, or 0 for a peg."""
    hip, _, ankle = joints
    if labels == LEG:
        figure.place([*LEG, "LeftToeBase"], [*joints, ankle * [1, 0.3, 1] + Z * 0.5 * foot])
    bleed(figure, hip, unit(joints[1] - hip), radius * rand(1.1, 1.8), labels[0])
    across = X if abs(unit(joints[1] - hip)[0]) < 0.6 else Z
    end = add_limb(figure, rand, joints, radius, labels, across, rand(0.2, 1))
    if not foot:
        figure.add(spike(ankle, -Y * ankle[1], end, tip=rand(0.5, 1.3)), labels[2], mirrored=True)
        return
    height, width = ankle[1] * rand(0.5, 0.8), max(end * rand(1, 1.4), foot * rand(0.15, 0.4))
    forward = heading(0, np.pi / 2 - rand.pick(0, 0, rand.angle(0, 35)))
    heel = ankle * [1, 0, 1] - forward * end * rand(0.9, 1.4)
    sizes = profile([0.75, 1, rand(0.8, 1.05), rand(0.6, 1.05), rand(0.3, 0.8)])
    path = arc(heel, forward * (foot + end)) + np.outer(sizes * height, Y)
    shoe = loft(path, sizes * height, Y, width / height, square=squareness(rand))
    toe = "LeftToeBase" if labels == LEG else labels[2]
    weights = chain_weights((shoe[0] - ankle) @ forward, [labels[2], toe], [0.5 * foot], 0.15 * foot)
    figure.add(shoe, weights, mirrored=True)
    if rand.chance(0.15):
        for spread in (-0.5, 0, 0.5):
            claw = spike(path[-2] * [1, 0.7, 1], (forward + X * spread) * foot * 0.5, height * 0.6)
            figure.add(claw, toe, mirrored=True)


def add_limb(
    figure: Figure,
    rand: Randomizer,
    joints: Sequence[np.ndarray],
    radius: float,
    labels: Sequence[str],
    across: np.ndarray,
    overlap: float,
) -> float:
    """Two segments, as one skin or as a robot's rigid pieces. Returns the radius at the far end."""
    taper = rand.pick(rand(0.4, 0.7), rand(0.5, 1), rand(0.8, 1.1), rand(0.8, 1.6))
    radii = radius * profile([1, taper], RINGS) * profile([rand(0.85, 1.15) for _ in range(6)], RINGS)
    for _ in range(rand.pick(0, 0, 1, 1, 2)):  # sleeves, cuffs and boots
        edge = rand.count(2, RINGS - 3)
        radii[rand.pick(slice(edge), slice(edge, None), slice(edge, edge + 2))] *= rand(1.1, 1.6)
    half = RINGS // 2
    path = np.concatenate([np.linspace(joints[0], joints[1], half, False), np.linspace(joints[1], joints[2], half + 1)])
    path[0] -= unit(joints[1] - joints[0]) * radius * overlap
    flat, square = rand(0.8, 1.25), squareness(rand)
    if rand.chance(0.15):
        for label, rings, joint in zip(labels, (slice(1, half), slice(half + 1, None)), joints, strict=False):
            figure.add(loft(path[rings], radii[rings] * rand(0.6, 1.4), across, flat, 8, square), label, mirrored=True)
            figure.add(spike(joint, path[rings][1] - joint, radius * 0.4, tip=1), label, mirrored=True)
            figure.add(ball(joint, radius * rand(0.6, 1.3)), label, mirrored=True)
    else:
        shape = loft(path, radii, across, flat, 4 if rand.boxy else rand.pick(4, 6, 8, 8), square)
        weights = chain_weights(np.arange(RINGS), labels, [half, RINGS - 1], rand(0.8, 2.4))
        figure.add(shape, along_loft(weights, shape), mirrored=True)
    return float(radii[-1])


def add_wings(figure: Figure, rand: Randomizer, root: np.ndarray, span: float, label: str | None) -> None:
    """Wings that follow `label` or, without one, are the arms."""
    outward = heading(rand.angle(-10, 60), -rand.angle(0, 50) if label else rand.angle(-35, 10))
    across = rand.pick(Z, Y, unit(Y + Z)) if label is None else unit(Y + Z * rand(0, 0.7))
    across = unit(across - outward * (across @ outward))
    spar, chord = arc(root, outward * span, -Y * span * rand(-0.1, 0.35), 9), span * rand(0.1, 0.35)
    widths = chord * profile([rand(0.3, 0.9), rand(0.6, 1), 1, rand(0.5, 1), rand(0.05, 0.5)], 9)
    widths[1::2] *= rand(0.7, 1)
    sheet = loft(spar - np.outer(widths, across) * rand(0.3, 1), widths, across, rand(0.02, 0.15), 6)
    bone = loft(spar, profile([span * 0.035, span * 0.01], 9), across, sides=4)
    weights = chain_weights(np.arange(9), ARM, [3, 6], 1.3)
    for shape in (sheet, bone):
        figure.add(shape, label or along_loft(weights, shape), mirrored=True)
    if label is None:
        figure.place(ARM, spar[[0, 3, 6]])


def bleed(figure: Figure, joint: np.ndarray, outward: np.ndarray, reach: float, label: str) -> None:
    """Let a limb on each side take hold of the trunk around its root, as a skinned limb does."""
    offsets = np.concatenate([np.abs(figure.vertices[:, :1]), figure.vertices[:, 1:]], axis=1) - joint
    along = offsets @ outward
    aside = np.linalg.norm(offsets - np.outer(along, outward), axis=1)
    hold = ramp(along + 0.1 * reach, 0.6 * reach) * ramp(1.1 * reach - aside, 0.5 * reach)
    hold *= ramp(2 * reach - along, reach) * (1 - figure.weights[:, LABELS.index("Head")])
    left = ramp(figure.vertices[:, 0], 0.3 * joint[0])
    figure.weights *= (1 - hold)[:, None]
    figure.weights[:, LABELS.index(label)] += hold * left
    figure.weights[:, LABEL_MIRROR[LABELS.index(label)]] += hold * (1 - left)


def _add_hand(figure: Figure, rand: Randomizer, wrist: np.ndarray, length: float, radius: float) -> None:
    width = max(radius * rand(1, 1.6), length * rand(0.15, 0.4))
    if rand.chance(0.35):
        size = [length * 0.6, width * rand(0.6, 1.1), width]
        figure.add(blob(wrist + X * length * 0.45, size, squareness(rand), 8), "LeftHand", mirrored=True)
        return
    across = rand.pick(Z, Z, Y)
    fingers = rand.pick(0, 2, 3, 3, 4)
    palm = arc(wrist - X * length * 0.15, X * length * (0.7 if fingers else 1.15))
    figure.add(blade(rand, palm, width, across, rand(0.35, 0.8)), "LeftHand", mirrored=True)
    fan = rand(0, 0.6)
    for spread in np.linspace(-1, 1, fingers):
        knuckle = wrist + X * length * 0.35 + across * spread * width * 0.7
        finger = spike(knuckle, (X + across * spread * fan) * length * 0.65, width / fingers, tip=0.7)
        figure.add(finger, "LeftHand", mirrored=True)
    thumb = spike(wrist + X * length * 0.2, X * length * 0.3 + across * width * 1.7, width * 0.35, tip=0.6)
    figure.add(thumb, "LeftHand", mirrored=True)
