"""A smiling flower on a stem, with two leaves."""

import numpy as np
from scipy.spatial.transform import Rotation

from training.characters.face import Face
from training.characters.fields import limb, melt, oval, paired, surface
from training.characters.figure import Figure, bead, paint
from vidanimator.model.mesh import Mesh

YELLOW, PINK, PALE_PINK, GREEN, LIGHT_GREEN = "#ffd23c", "#ff5d98", "#ffd9e6", "#3fae49", "#6fd455"
BLOOM = (0.0, 1.14, 0.04)
PETALS = 10  # in each of two rings


def flower() -> Mesh:
    disc = oval(BLOOM, (0.235, 0.22, 0.12))
    roots = [
        limb((0, 0.06, 0), (0.15 * np.sin(a), 0.026, 0.15 * np.cos(a)), 0.045, 0.026)
        for a in np.arange(5) * np.pi * 0.4
    ]
    stem = melt(
        0.04,
        limb((0, 0.06, 0), (0, 1.02, -0.03), 0.052, 0.04),
        oval((0, 1.12, -0.06), (0.14, 0.14, 0.07)),
        paired(limb((0, 0.6, -0.015), (0.15, 0.63, -0.01), 0.027, 0.021)),
        *roots,
    )

    face = Face(BLOOM[1], 0.5, YELLOW)
    face.blush(0.15, 1.085, 0.04, "#ff8a6e")
    face.grin(1.07, 0.058, 0.06)
    face.stroke((0.06, 1.256), (0.118, 1.247), -0.009, 0.009, "#b9681c")

    figure = Figure()
    patches = [(lambda points: BLOOM[2] - points[:, 2], figure.textured("Face", face.image()))]
    figure.add(bead(BLOOM, (0.235, 0.22, 0.12), rings=15), paint("Disc", YELLOW), patches)
    figure.add_eyes(disc, 0.088, 1.165, 0.058, "#2f9a62")
    figure.add(surface(stem, 0.019), paint("Stem", GREEN))

    rings = (
        (0.0, 0.275, 0.125, 0.035, paint("InnerPetals", PALE_PINK)),
        (0.5, 0.31, 0.16, -0.005, paint("Petals", PINK)),
    )
    for shift, reach, length, depth, material in rings:
        for index in range(PETALS):
            turn = Rotation.from_euler("yz", (90, 360 * (index + shift) / PETALS + 90), degrees=True).as_matrix()
            centre = (0, BLOOM[1], depth) + (reach - 0.04) * turn[:, 2]
            figure.add(bead(centre, (0.026, 0.58 * length, length), turn, 14, _petal, sides=8), material)

    turn = Rotation.from_euler("yxz", (90, -25, -8), degrees=True).as_matrix()
    centre = np.array([0.35, 0.6, -0.01])
    figure.add_pair(bead(centre, (0.018, 0.115, 0.24), turn, 16, _leaf, sides=12), paint("Leaves", LIGHT_GREEN))
    figure.add_pair(bead(centre - 0.05 * turn[:, 2], (0.023, 0.011, 0.22), turn, 10, sides=8), paint("Stem", GREEN))
    return figure.finish(face.project)


def _petal(points: np.ndarray) -> np.ndarray:
    """Wider towards the tip, which curls forward."""
    x, y, z = points.T
    return np.c_[x - 0.7 * z * np.maximum(z, 0) - 0.4 * y**2, y * (1 + 0.22 * z), z]


def _leaf(points: np.ndarray) -> np.ndarray:
    """Pointed, and folded a little along its rib."""
    x, y, z = points.T
    y = y * (1 - 0.3 * z) * (1 - 0.9 * z**2) ** 0.35
    return np.c_[x - 1.4 * y**2, y, z]
