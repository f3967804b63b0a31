"""An upright cartoon dinosaur with plates down its back."""

import numpy as np
from scipy.spatial.transform import Rotation

from training.characters.face import Face
from training.characters.fields import Field, front_point, limb, melt, oval, paired, surface
from training.characters.figure import Figure, bead, paint
from vidanimator.model.mesh import Mesh

GREEN, DARK_GREEN, YELLOW, CORAL = "#55c95a", "#2f9c4e", "#fff0a6", "#ff6f4f"
# Each plate: a point inside the body (y, z), the angle from straight up at which it leaves, and its height.
PLATES = (
    (1.3, 0.0, -8, 0.1),
    (1.3, 0.0, 28, 0.115),
    (1.3, 0.0, 64, 0.105),
    (1.25, 0.0, 95, 0.085),
    (0.9, 0.0, 75, 0.1),
    (0.72, 0.0, 70, 0.115),
    (0.52, -0.12, 50, 0.11),
    (0.4, -0.34, 32, 0.09),
    (0.36, -0.53, 10, 0.07),
    (0.39, -0.68, -10, 0.05),
)


def dinosaur() -> Mesh:
    head = melt(0.08, oval((0, 1.3, 0.01), (0.25, 0.235, 0.225)), oval((0, 1.18, 0.15), (0.255, 0.135, 0.235)))
    trunk = melt(0.1, oval((0, 0.59, 0.015), (0.265, 0.245, 0.23)), limb((0, 0.76, 0), (0, 1.1, 0), 0.17, 0.125))
    tail = melt(
        0.02,
        limb((0, 0.55, -0.1), (0, 0.41, -0.36), 0.15, 0.1),
        limb((0, 0.41, -0.36), (0, 0.37, -0.57), 0.1, 0.062),
        limb((0, 0.37, -0.57), (0, 0.43, -0.76), 0.062, 0.028),
    )
    arm = melt(
        0.025,
        limb((0.14, 0.9, 0.01), (0.5, 0.73, 0.01), 0.07, 0.052),
        oval((0.545, 0.71, 0.01), (0.072, 0.056, 0.066)),
    )
    leg = melt(
        0.05, limb((0.135, 0.44, 0), (0.165, 0.1, 0), 0.112, 0.075), oval((0.17, 0.06, 0.05), (0.1, 0.064, 0.14))
    )
    body = melt(0.04, melt(0.06, trunk, tail, head), paired(arm), paired(leg))

    face = Face(1.27, 0.64, GREEN)
    face.blush(0.192, 1.205, 0.04, "#ff9f98")
    face.grin(1.158, 0.125, 0.066)
    lip = face.y - 1.158 - 0.22 * face.x**2 / 0.125
    face.fill(np.maximum(face.oval(0.07, 1.166, 0.017, 0.028), lip), "#ffffff")
    face.fill(face.oval(0.052, 1.245, 0.013, 0.01), "#1f7440")
    face.stroke((0.075, 1.462), (0.135, 1.452), -0.008, 0.011, "#1f7440")

    figure = Figure()
    belly = oval((0, 0.66, 0.21), (0.18, 0.275, 0.18))
    spots = [(0.2, 0.7, -0.11, 0.055), (0.11, 0.84, -0.14, 0.045), (0.12, 0.5, -0.26, 0.05), (0.19, 1.36, -0.13, 0.055)]
    patches = [
        (oval((0, 1.26, 0.36), (0.4, 0.33, 0.33)), figure.textured("Face", face.image())),
        (belly, paint("Belly", YELLOW)),
        *((paired(oval((x, y, z), (size,) * 3)), paint("Spots", DARK_GREEN)) for x, y, z, size in spots),
    ]
    figure.add(surface(body, 0.0305), paint("Hide", GREEN), patches)
    figure.add_eyes(head, 0.112, 1.365, 0.07, "#c9781e")
    for y, z, angle, height in PLATES:
        figure.add(_plate(body, y, z, angle, height), paint("Plates", CORAL))
    claw = paint("Claws", "#fffaf0")
    for x in 0.115, 0.17, 0.225:
        figure.add_pair(bead(front_point(leg, x, 0.04)[0], (0.023, 0.023, 0.03), rings=4), claw)
    return figure.finish(face.project)


def _plate(body: Field, y: float, z: float, angle: float, height: float) -> Mesh:
    turn = Rotation.from_euler("x", -90 - angle, degrees=True).as_matrix()
    ray = (0, y, z) + np.arange(0, 0.5, 0.002)[:, None] * turn[:, 2]

    def taper(points: np.ndarray) -> np.ndarray:
        return np.c_[points[:, :2] * (1 - 0.5 * points[:, 2:]), points[:, 2]]

    return bead(ray[np.argmax(body(ray) > 0)], (0.42 * height, 0.68 * height, height), turn, 6, taper)
