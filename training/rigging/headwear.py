"""Faces, hats, hair, ears and horns: all that must follow the head however much it looks like a limb."""

import numpy as np

from training.rigging.dice import Dice
from training.rigging.figure import Figure, X, Y, Z, unit
from training.rigging.shapes import arc, ball, blade, blob, heading, loft, profile, spike, squareness


def add_face(figure: Figure, dice: Dice) -> None:
    if (head := _measure_head(figure)) is None:
        return
    centre, half = head
    size = half.min()
    if dice.chance(0.7):
        eye = centre + half * unit(np.array([dice(0.25, 0.55), dice(-0.1, 0.5), 0.85]))
        figure.add(ball(eye, size * dice(0.1, 0.3)), "Head", mirrored=True)
    mouth = centre + half * [0, dice(-0.5, 0), 0.85]
    kind = dice.pick("nose", "nose", "snout", "snout", "beak", "beard", "none")
    if kind == "nose":
        figure.add(ball(mouth + Z * half[2] * 0.12, size * dice(0.12, 0.3)), "Head")
    elif kind == "snout":
        figure.add(blob(mouth, half * [dice(0.35, 0.8), dice(0.25, 0.55), dice(0.3, 1)], squareness(dice)), "Head")
    elif kind == "beak":
        figure.add(spike(mouth, Z * size * dice(0.5, 1.8), size * dice(0.15, 0.45), -Y * size * dice(0, 0.6)), "Head")
    elif kind == "beard":
        figure.add(spike(mouth, (0.3 * Z - Y) * size * dice(0.6, 1.6), size * dice(0.4, 0.7), tip=0.4), "Head")


def add_headwear(figure: Figure, dice: Dice, lavish: float) -> None:
    if (head := _measure_head(figure)) is None:
        return
    for chance, add in ((0.33, _add_hat), (0.25, _add_hair), (0.35, _add_ears), (0.17, _add_horns), (0.1, _add_tuft)):
        if dice.chance(chance * lavish):
            add(figure, dice, *head)


def _measure_head(figure: Figure) -> tuple[np.ndarray, np.ndarray] | None:
    head = figure.region("Head")
    if len(head) < 8:
        return None
    low, high = np.percentile(head, [2, 98], axis=0)
    return (low + high) / 2, np.maximum((high - low) / 2, 0.01)


def _add_hat(figure: Figure, dice: Dice, centre: np.ndarray, half: np.ndarray) -> None:
    seat = centre + Y * half[1] * dice(0.2, 0.8)
    up = unit(Y + dice.pick(0, 1) * (X * dice(-0.2, 0.2) + Z * dice(-0.3, 0.1)))
    radius = max(half[0], half[2]) * dice(0.7, 1.1)
    crown = dice.pick([1, 0.6, 0.3, 0.03], [0.9, 0.9, 1], [1, 0.95, 0.75, 0.2], [0.9, 0.9, 1.4, 1.2, 0.5], [0.7, 0.4])
    height = radius * dice.size(0.5, 2.4)
    if dice.chance(0.2):  # a dome wider than the head
        crown, radius, height = [0.95, 1, 0.85, 0.6, 0.15], radius * dice(1.1, 2.2), radius * dice(0.6, 1.4)
    path = arc(seat, up * height, Z * height * dice.pick(0, 0, dice(-0.6, 0.1)))
    figure.add(loft(path, radius * profile(crown), X, sides=12), "Head")
    if dice.chance(0.55):
        brim = radius * dice(1.2, 2.5)
        path = arc(seat + Z * radius * dice.pick(0, 0, 0.4), up * radius * dice(0.05, 0.3), rings=3)
        figure.add(loft(path, brim * np.array(dice.pick([1, 1, 0.5], [0.5, 0.9, 1])), X, dice(0.8, 1.1), 14), "Head")


def _add_hair(figure: Figure, dice: Dice, centre: np.ndarray, half: np.ndarray) -> None:
    size = half.mean()
    figure.add(blob(centre + half * [0, 0.25, -0.25], half * dice(1, 1.35), squareness(dice)), "Head")
    kind = dice.pick("long", "tails", "tails", "bun", "short")
    if kind == "long":
        path = arc(centre - Z * half[2] * 0.6, -(Y + 0.2 * Z) * min(size * dice(1.2, 3.5), centre[1] * 0.6))
        figure.add(loft(path, half[0] * profile([1, dice(0.9, 1.3), dice(0.4, 1.3)]), X, dice(0.3, 0.6)), "Head")
    elif kind == "tails":
        way = heading(dice.angle(0, 45), -dice.pick(np.pi / 2, dice.angle(0, 40)))
        path = arc(centre + half * way, way * size * dice(0.6, 1.6), -Y * min(size * dice(0.5, 3), centre[1] * 0.6))
        figure.add(blade(dice, path, size * dice(0.2, 0.5), np.cross(way, Y), 0.9), "Head", mirrored=True)
    elif kind == "bun":
        way = heading(dice.angle(25, 80), -dice.angle(0, 90))
        figure.add(ball(centre + half * way * 1.3, size * dice(0.3, 0.6)), "Head", mirrored=True)


def _add_ears(figure: Figure, dice: Dice, centre: np.ndarray, half: np.ndarray) -> None:
    size, rise = half.mean(), dice.angle(-5, 65)
    root = centre + half * heading(rise, 0) * 0.85
    way = heading(rise + dice.angle(-15, 35), dice.angle(-30, 10))
    length = size * dice.size(0.4, 2.2)
    if dice.chance(0.3):
        figure.add(blob(root + way * length * 0.3, length * np.array([0.4, 0.4, 0.13])), "Head", mirrored=True)
        return
    path = arc(root, way * length, -Y * length * dice.pick(0, 0, dice(0, 1.2)))
    across = dice.pick(np.cross(way, Z), np.cross(way, Z), Z)
    figure.add(blade(dice, path, size * dice(0.18, 0.5), across, dice(0.2, 0.6)), "Head", mirrored=True)


def _add_horns(figure: Figure, dice: Dice, centre: np.ndarray, half: np.ndarray) -> None:
    size, way = half.mean(), heading(dice.angle(10, 80), dice.angle(-50, 30))
    root, length = centre + half * way * 0.85, size * dice(0.5, 2)
    bend, radius = length * (Y * dice(-0.2, 0.8) + Z * dice(-0.5, 0.4)), size * dice.size(0.04, 0.3)
    figure.add(spike(root, way * length, radius, bend, dice(0.1, 0.8)), "Head", mirrored=True)
    if dice.chance(0.3):
        figure.add(ball(root + way * length + bend, size * dice(0.1, 0.25)), "Head", mirrored=True)
    elif dice.chance(0.3):
        figure.add(spike(root + (way * length + bend / 2) / 2, Y * length * 0.6, radius * 0.7), "Head", mirrored=True)


def _add_tuft(figure: Figure, dice: Dice, centre: np.ndarray, half: np.ndarray) -> None:
    """A crown, spiky hair or a fruit's leaves."""
    size = half.mean()
    length, width, lowest = size * dice(0.4, 1.5), size * dice(0.1, 0.3), dice(15, 70)
    for turn in np.linspace(0, 2 * np.pi, dice.count(3, 10), endpoint=False):
        way = heading(dice.angle(lowest, 85), turn)
        path = arc(centre + half * unit(way + Y) * 0.85, way * length, -Y * length * dice(0, 0.3), 5)
        figure.add(blade(dice, path, width, heading(0, turn + np.pi / 2), 0.4), "Head")
