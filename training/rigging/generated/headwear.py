"""Faces, hats, hair, ears and horns: all that must follow the head however much it looks like a limb."""

import numpy as np

from training.rigging.figure import Figure, X, Y, Z, unit
from training.rigging.generated.shapes import arc, ball, blade, blob, heading, loft, profile, spike, squareness
from training.rigging.randomizer import Randomizer


def add_face(figure: Figure, rand: Randomizer) -> None:
    if (head := _measure_head(figure)) is None:
        return
    centre, half = head
    size = half.min()
    if rand.chance(0.7):
        eye = centre + half * unit(np.array([rand(0.25, 0.55), rand(-0.1, 0.5), 0.85]))
        figure.add(ball(eye, size * rand(0.1, 0.3)), "Head", mirrored=True)
    mouth = centre + half * [0, rand(-0.5, 0), 0.85]
    kind = rand.pick("nose", "nose", "snout", "snout", "beak", "beard", "none")
    if kind == "nose":
        figure.add(ball(mouth + Z * half[2] * 0.12, size * rand(0.12, 0.3)), "Head")
    elif kind == "snout":
        figure.add(blob(mouth, half * [rand(0.35, 0.8), rand(0.25, 0.55), rand(0.3, 1)], squareness(rand)), "Head")
    elif kind == "beak":
        figure.add(spike(mouth, Z * size * rand(0.5, 1.8), size * rand(0.15, 0.45), -Y * size * rand(0, 0.6)), "Head")
    elif kind == "beard":
        figure.add(spike(mouth, (0.3 * Z - Y) * size * rand(0.6, 1.6), size * rand(0.4, 0.7), tip=0.4), "Head")


def add_headwear(figure: Figure, rand: Randomizer, lavish: float) -> None:
    if (head := _measure_head(figure)) is None:
        return
    for chance, add in ((0.33, _add_hat), (0.25, _add_hair), (0.35, _add_ears), (0.17, _add_horns), (0.1, _add_tuft)):
        if rand.chance(chance * lavish):
            add(figure, rand, *head)


def _measure_head(figure: Figure) -> tuple[np.ndarray, np.ndarray] | None:
    head = figure.region("Head")
    if len(head) < 8:
        return None
    low, high = np.percentile(head, [2, 98], axis=0)
    return (low + high) / 2, np.maximum((high - low) / 2, 0.01)


def _add_hat(figure: Figure, rand: Randomizer, centre: np.ndarray, half: np.ndarray) -> None:
    seat = centre + Y * half[1] * rand(0.2, 0.8)
    up = unit(Y + rand.pick(0, 1) * (X * rand(-0.2, 0.2) + Z * rand(-0.3, 0.1)))
    radius = max(half[0], half[2]) * rand(0.7, 1.1)
    crown = rand.pick([1, 0.6, 0.3, 0.03], [0.9, 0.9, 1], [1, 0.95, 0.75, 0.2], [0.9, 0.9, 1.4, 1.2, 0.5], [0.7, 0.4])
    height = radius * rand.size(0.5, 2.4)
    if rand.chance(0.2):  # a dome wider than the head
        crown, radius, height = [0.95, 1, 0.85, 0.6, 0.15], radius * rand(1.1, 2.2), radius * rand(0.6, 1.4)
    path = arc(seat, up * height, Z * height * rand.pick(0, 0, rand(-0.6, 0.1)))
    figure.add(loft(path, radius * profile(crown), X, sides=12), "Head")
    if rand.chance(0.55):
        brim = radius * rand(1.2, 2.5)
        path = arc(seat + Z * radius * rand.pick(0, 0, 0.4), up * radius * rand(0.05, 0.3), rings=3)
        figure.add(loft(path, brim * np.array(rand.pick([1, 1, 0.5], [0.5, 0.9, 1])), X, rand(0.8, 1.1), 14), "Head")


def _add_hair(figure: Figure, rand: Randomizer, centre: np.ndarray, half: np.ndarray) -> None:
    size = half.mean()
    figure.add(blob(centre + half * [0, 0.25, -0.25], half * rand(1, 1.35), squareness(rand)), "Head")
    kind = rand.pick("long", "tails", "tails", "bun", "short")
    if kind == "long":
        path = arc(centre - Z * half[2] * 0.6, -(Y + 0.2 * Z) * min(size * rand(1.2, 3.5), centre[1] * 0.6))
        figure.add(loft(path, half[0] * profile([1, rand(0.9, 1.3), rand(0.4, 1.3)]), X, rand(0.3, 0.6)), "Head")
    elif kind == "tails":
        way = heading(rand.angle(0, 45), -rand.pick(np.pi / 2, rand.angle(0, 40)))
        path = arc(centre + half * way, way * size * rand(0.6, 1.6), -Y * min(size * rand(0.5, 3), centre[1] * 0.6))
        figure.add(blade(rand, path, size * rand(0.2, 0.5), np.cross(way, Y), 0.9), "Head", mirrored=True)
    elif kind == "bun":
        way = heading(rand.angle(25, 80), -rand.angle(0, 90))
        figure.add(ball(centre + half * way * 1.3, size * rand(0.3, 0.6)), "Head", mirrored=True)


def _add_ears(figure: Figure, rand: Randomizer, centre: np.ndarray, half: np.ndarray) -> None:
    size, rise = half.mean(), rand.angle(-5, 65)
    root = centre + half * heading(rise, 0) * 0.85
    way = heading(rise + rand.angle(-15, 35), rand.angle(-30, 10))
    length = size * rand.size(0.4, 2.2)
    if rand.chance(0.3):
        figure.add(blob(root + way * length * 0.3, length * np.array([0.4, 0.4, 0.13])), "Head", mirrored=True)
        return
    path = arc(root, way * length, -Y * length * rand.pick(0, 0, rand(0, 1.2)))
    across = rand.pick(np.cross(way, Z), np.cross(way, Z), Z)
    figure.add(blade(rand, path, size * rand(0.18, 0.5), across, rand(0.2, 0.6)), "Head", mirrored=True)


def _add_horns(figure: Figure, rand: Randomizer, centre: np.ndarray, half: np.ndarray) -> None:
    size, way = half.mean(), heading(rand.angle(10, 80), rand.angle(-50, 30))
    root, length = centre + half * way * 0.85, size * rand(0.5, 2)
    bend, radius = length * (Y * rand(-0.2, 0.8) + Z * rand(-0.5, 0.4)), size * rand.size(0.04, 0.3)
    figure.add(spike(root, way * length, radius, bend, rand(0.1, 0.8)), "Head", mirrored=True)
    if rand.chance(0.3):
        figure.add(ball(root + way * length + bend, size * rand(0.1, 0.25)), "Head", mirrored=True)
    elif rand.chance(0.3):
        figure.add(spike(root + (way * length + bend / 2) / 2, Y * length * 0.6, radius * 0.7), "Head", mirrored=True)


def _add_tuft(figure: Figure, rand: Randomizer, centre: np.ndarray, half: np.ndarray) -> None:
    """A crown, spiky hair or a fruit's leaves."""
    size = half.mean()
    length, width, lowest = size * rand(0.4, 1.5), size * rand(0.1, 0.3), rand(15, 70)
    for turn in np.linspace(0, 2 * np.pi, rand.count(3, 10), endpoint=False):
        way = heading(rand.angle(lowest, 85), turn)
        path = arc(centre + half * unit(way + Y) * 0.85, way * length, -Y * length * rand(0, 0.3), 5)
        figure.add(blade(rand, path, width, heading(0, turn + np.pi / 2), 0.4), "Head")
