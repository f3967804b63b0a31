"""Generated flowers, trees, cacti and toadstools. The stem is the spine, and leaves are the arms."""

import numpy as np

from training.rigging.figure import Figure, X, Y, chain_weights, unit
from training.rigging.generated.accessories import add_lumps
from training.rigging.generated.bipeds import SPINE
from training.rigging.generated.headwear import add_face, add_headwear
from training.rigging.generated.limbs import ARM, LEG
from training.rigging.generated.shapes import along_loft, arc, ball, blade, blob, heading, loft, profile, squareness
from training.rigging.randomizer import Randomizer
from vidanimator.model.roles import SIDES

RINGS = 17
SPINE_RINGS = (0, 3, 6, 10, 13, 15)


def make_plant(rand: Randomizer) -> Figure:
    kind = rand.weighted({"flower": 6, "cactus": 2, "tree": 1, "toadstool": 0.7, "bush": 1.5})
    radius = rand.size(0.01, 0.05) if kind == "flower" else rand(0.05, 0.2)
    height, base = rand(0.55, 0.9), rand.pick(0, rand(0.05, 0.35))
    if kind == "bush":
        radius, height, base = rand(0.15, 0.35), rand(0.3, 0.6), rand(0.3, 0.6)
    sway = rand(0, 0.02 if kind in ("cactus", "bush") else 0.08) * heading(0, rand.angle(0, 360))
    stem = arc(Y * base, Y * height, rings=RINGS) + np.outer(np.sin(np.linspace(0, rand(2, 7), RINGS)), sway)
    radii = radius * profile([rand(0.8, 1.6), 1, rand(0.7, 1.1)], RINGS)
    if kind in ("cactus", "bush"):
        radii[-2:] *= [0.85, 0.4]
    shape = loft(stem, radii, X)

    figure = Figure(has_front=False)
    figure.add(shape, along_loft(chain_weights(np.arange(RINGS), SPINE, SPINE_RINGS[1:], 2 + 12 * radius), shape))
    figure.place(SPINE, stem[list(SPINE_RINGS)])
    figure.place([*LEG, "LeftToeBase"], [stem[0]] * 4)
    figure.place(["LeftShoulder", *ARM], [stem[10]] * 4)
    if base:
        pot = max(radius * 1.3, rand(0.08, 0.25)) * profile(rand.pick([0.7, 0.9, 1.05], [1, 0.8, 0.2], [0.6, 1, 0.5]))
        figure.add(loft(arc(Y * 0, Y * base), pot, X, sides=10, square=squareness(rand)), "Hips")
        if rand.chance(0.5):
            figure.add(loft(arc(Y * base * 0.8, Y * base * 0.22, rings=2), pot[[-1, -1]] * 1.12, X, sides=10), "Hips")
    ring, length = rand.count(1 if kind == "flower" else 4, 11), rand(0.15, 0.5)
    for side, turn in zip(SIDES, (0, np.pi), strict=True):
        if rand.chance({"flower": 0.8, "cactus": 0.85, "tree": 0.4, "toadstool": 0, "bush": 0.1}[kind]):
            own = np.clip(ring + rand.pick(0, rand.count(-3, 3)), 1, 12)
            _add_leaf(figure, rand, kind, side, turn, stem[own], radii[own], length * rand(0.85, 1.15))
    _add_top(figure, rand, kind, stem[-1], radius)
    add_lumps(figure, rand, 0.4)
    return figure


def _add_leaf(
    figure: Figure, rand: Randomizer, kind: str, side: str, turn: float, root: np.ndarray, stem: float, length: float
) -> None:
    for _ in range(rand.pick(1, 1, 1, 2) if kind == "flower" else 1):
        turned = turn + rand.pick(0, rand.angle(-20, 20), rand.angle(-55, 55))
        out, across = heading(0, turned), heading(0, turned + np.pi / 2)
        if kind == "flower":
            way = heading(rand.angle(0, 80), turned)
            path = arc(root + out * stem * 0.5, way * length, Y * length * rand(-0.5, 0.2), 9)
            across = rand.pick(across, np.cross(across, way), unit(across + np.cross(across, way)))
            shape = blade(rand, path, length * rand.size(0.05, 0.33), across, rand(0.05, 0.3))
        else:
            steps = np.linspace(0, 1, 9)[:, None]
            spread = out * (stem * 0.5 + length * rand(0.3, 0.6)) * np.minimum(steps * 2, 1) ** 0.8
            path = root + out * stem * 0.6 + spread + Y * length * rand(0, 0.9) * steps**2.5
            shape = loft(path, stem * rand(0.35, 0.7) * profile([0.9, 1, 1, 1, 0.6], 9), across)
        labels = [name.replace("Left", side) for name in ARM]
        figure.add(shape, along_loft(chain_weights(np.arange(9), labels, [3, 6], 1.5), shape))
        for label, position in zip([side + "Shoulder", *labels], [root, *path[[0, 3, 6]]], strict=True):
            figure.joint(label)[:] = position


def _add_top(figure: Figure, rand: Randomizer, kind: str, top: np.ndarray, stem: float) -> None:
    size = rand(0.1, 0.33)
    if kind in ("cactus", "bush"):
        if rand.chance(0.4):
            add_face(figure, rand)
            add_headwear(figure, rand, 1)
    elif kind == "tree":
        for _ in range(rand.count(1, 5)):
            figure.add(ball(top + Y * size * 0.5 + rand.rng.normal(0, size * 0.35, 3), size * rand(0.7, 1.2)), "Head")
    elif kind == "toadstool":
        figure.add(loft(arc(top - Y * 0.05, Y * size), (stem + size) * profile([1, 0.95, 0.7, 0.2]), X, 1, 12), "Head")
    elif rand.chance(0.25):
        figure.add(blob(top + Y * size * 0.5, size * np.array([0.5, rand(0.5, 0.9), 0.5]), squareness(rand)), "Head")
    else:
        facing = heading(rand.pick(rand.angle(60, 90), rand.angle(0, 40)), np.pi / 2)
        figure.has_front = bool(facing[2] > 0.7)
        centre, second, cup = top + facing * 0.02, np.cross(facing, X), rand.pick(0, rand(-0.2, 0.4), rand(0.5, 1.5))
        eye, petals = size * rand(0.2, 0.65), rand.count(4, 12)
        figure.add(loft(arc(centre - facing * eye * 0.3, facing * eye * 0.8), eye * profile([0.5, 1, 0.5]), X), "Head")
        for turn in np.linspace(0, 2 * np.pi, petals, endpoint=False):
            way = X * np.cos(turn) + second * np.sin(turn)
            path = arc(centre + way * eye * 0.5, way * size, facing * size * cup, 5)
            figure.add(blade(rand, path, size * 2 / petals, np.cross(facing, way), 0.2), "Head")
