"""Generated animals with a level trunk: horses, bears, lizards, dragons, spiders and fish."""

import numpy as np

from training.rigging.figure import Figure, X, Y, Z, chain_weights, unit
from training.rigging.generated.accessories import add_lumps, add_tail
from training.rigging.generated.bipeds import SPINE
from training.rigging.generated.headwear import add_face, add_headwear
from training.rigging.generated.limbs import ARM, FORELEG, LEG, add_legs, add_wings
from training.rigging.generated.shapes import along_loft, arc, blob, heading, loft, profile, squareness
from training.rigging.randomizer import Randomizer


def make_animal(rand: Randomizer) -> Figure:
    stance = rand.weighted({"upright": 8, "sprawled": 1, "spider": 1, "legless": 0.6})
    girth, length = rand(0.1, 0.27), rand(0.35, 0.95)
    height = girth + {"upright": rand.size(0.08, 0.55), "legless": 0}.get(stance, rand(0.03, 0.2))
    hips, way = Y * height, unit(Z + Y * rand(-0.08, 0.25))
    along = np.linspace(-girth * rand(0.5, 1.2), length + girth * 0.7, 13)
    radii = girth * profile([rand(0.7, 1.15) for _ in range(4)], 13)
    radii[[0, 1, -2, -1]] *= [0.45, 0.85, 0.85, 0.5]
    narrow = rand(0.7, 1.15)
    trunk = loft(hips + np.outer(along, way), radii * narrow, X, 1 / narrow, 12, squareness(rand))

    figure, starts = Figure(), length * np.array([0.2, 0.45, 0.72])
    figure.add(trunk, chain_weights((trunk[0] - hips) @ way, SPINE[:4], starts, 0.18 * length))
    figure.place(SPINE[:4], hips + np.outer([0, *starts], way))
    chest = hips + way * length
    figure.place(["LeftShoulder", *ARM], [chest] * 4)
    figure.place([*LEG, "LeftToeBase"], [hips] * 4)
    if stance == "upright":
        _add_upright_legs(figure, rand, hips, chest, girth * narrow)
    elif stance != "legless":
        _add_sprawled_legs(figure, rand, hips, chest, girth * narrow, rand.pick(3, 4) if stance == "spider" else 2)
    _add_neck_and_head(figure, rand, chest + way * girth * 0.2, girth)
    if stance == "spider":
        figure.add(blob(hips - Z * girth + Y * girth * 0.3, girth * rand(1, 1.5) * np.array([1, 0.9, 1.4])), "Hips")
    elif rand.chance(0.8):
        thick = rand.chance(0.35)
        size = (rand(0.5, 1.6), girth * rand(0.5, 0.9)) if thick else (rand(0.15, 0.6), girth * rand(0.1, 0.35))
        add_tail(figure, rand, hips + way * along[1], *size, unit(-Z + Y * rand(-0.6, 0.4)))
    if stance != "spider" and rand.chance(0.22):
        root = hips + way * length * rand(0.65, 0.95) + girth * (0.5 * X * narrow + 0.6 * Y)
        add_wings(figure, rand, root, rand.size(0.4, 2.4), None)
    add_face(figure, rand)
    add_headwear(figure, rand, 0.7)
    add_lumps(figure, rand, 0.7)
    return figure


def _add_upright_legs(figure: Figure, rand: Randomizer, hips: np.ndarray, chest: np.ndarray, width: float) -> None:
    radius, foot = width * rand(0.22, 0.5), rand.pick(0, rand(0.03, 0.12))
    for root, labels, bend in ((hips, LEG, rand(-0.15, 0.15)), (chest, FORELEG, rand(-0.08, 0.05))):
        top = root + X * width * rand(0.5, 0.75) - Y * width * 0.35
        ankle = top * [rand(0.9, 1.25), 0, 1] + Y * min(0.05, 0.2 * top[1]) + Z * top[1] * rand(-0.15, 0.1)
        add_legs(figure, rand, [top, (top + ankle) / 2 + Z * top[1] * bend, ankle], radius, labels, foot)


def _add_sprawled_legs(
    figure: Figure, rand: Randomizer, hips: np.ndarray, chest: np.ndarray, width: float, pairs: int
) -> None:
    radius = width * (rand(0.25, 0.45) if pairs == 2 else rand(0.08, 0.22))
    reach = rand(0.12, 0.3) if pairs == 2 else rand(0.35, 0.9)
    rise, fan = reach * (rand(-0.1, 0.1) if pairs == 2 else rand(0.1, 0.5)), rand.angle(15, 55)
    for share in np.linspace(1, 0, pairs):
        top = hips + (chest - hips) * (share if pairs == 2 else 0.3 + 0.6 * share) + X * width * 0.7
        way = heading(0, fan * (2 * share - 1))
        ankle = (top + way * reach) * [1, 0, 1] + Y * 0.03
        joints = [top, top + way * reach * rand(0.45, 0.7) + Y * rise, ankle]
        add_legs(figure, rand, joints, radius, LEG if share < 0.45 else FORELEG, 0.08 if pairs == 2 else 0)


def _add_neck_and_head(figure: Figure, rand: Randomizer, base: np.ndarray, girth: float) -> None:
    way, length = heading(rand.angle(-15, 75), np.pi / 2), girth * 0.5 + rand.size(0.03, 0.55)
    half = girth * rand.size(0.45, 1.3) * np.array([rand(0.7, 1.1), rand(0.75, 1.05), rand(0.9, 1.6)])
    path = arc(base, way * length)
    neck = loft(path, profile([girth * rand(0.5, 0.85), min(half[0], girth) * rand(0.5, 0.9)]), X, rand(1, 1.3))
    figure.add(neck, along_loft(chain_weights(np.arange(7), SPINE[3:], [1.5, 5.5], 1.5), neck))
    figure.add(blob(path[-1] + half * [0, 0.15, 0.5], half, squareness(rand)), "Head")
    figure.place(SPINE[4:], [path[1], path[-2]])
