"""A chubby orange cub with a scarf."""

import numpy as np
from scipy.spatial.transform import Rotation

from training.characters.face import Face
from training.characters.fields import front_point, limb, melt, oval, paired, surface
from training.characters.figure import GLOSS, Figure, bead, facing, paint
from vidanimator.model.mesh import Mesh

ORANGE, CREAM, BROWN, TEAL = "#ff9632", "#fff1d8", "#8a4630", "#14b8ae"


def mascot() -> Mesh:
    head = melt(0.05, oval((0, 1.15, 0.01), (0.3, 0.255, 0.25)), oval((0, 1.07, 0.03), (0.33, 0.175, 0.24)))
    trunk = melt(0.08, oval((0, 0.55, 0.015), (0.275, 0.235, 0.235)), oval((0, 0.76, 0), (0.175, 0.17, 0.15)))
    arm = melt(
        0.03,
        limb((0.16, 0.79, 0), (0.53, 0.62, 0), 0.072, 0.058),
        oval((0.585, 0.595, 0), (0.082, 0.066, 0.07)),
        limb((0.56, 0.61, 0.03), (0.575, 0.625, 0.088), 0.032, 0.028),
    )
    leg = melt(
        0.04, limb((0.125, 0.42, 0), (0.145, 0.1, 0), 0.102, 0.074), oval((0.15, 0.06, 0.045), (0.088, 0.064, 0.13))
    )
    ear = oval((0.225, 1.375, -0.01), (0.105, 0.11, 0.055))
    tail = oval((0, 0.46, -0.25), (0.075, 0.075, 0.075))
    body = melt(0.035, trunk, head, paired(arm), paired(leg), paired(ear), tail)

    face = Face(1.13, 0.72, ORANGE)
    face.fill(np.minimum(face.oval(0.125, 1.125, 0.115, 0.135), face.oval(0, 1.03, 0.285, 0.125)), CREAM)
    face.blush(0.205, 1.05, 0.05)
    face.grin(1.022, 0.056, 0.058)
    face.stroke((0.095, 1.236), (0.16, 1.226), -0.009, 0.011, BROWN)

    figure = Figure()
    cream, brown, teal = paint("Cream", CREAM), paint("Paws", BROWN), paint("Scarf", TEAL)
    patches = [
        (oval((0, 1.1, 0.3), (0.48, 0.25, 0.3)), figure.textured("Face", face.image())),
        (oval((0, 0.565, 0.24), (0.185, 0.18, 0.2)), cream),
        (oval((0, 0.46, -0.315), (0.12, 0.12, 0.085)), cream),
        (paired(oval((0.63, 0.575, 0.02), (0.13, 0.16, 0.2))), brown),
        (lambda points: points[:, 1] - 0.145, brown),
    ]
    figure.add(surface(body, 0.0295), paint("Fur", ORANGE), patches)
    figure.add_eyes(head, 0.122, 1.135, 0.066, "#8a4a22")
    figure.add(bead(front_point(head, 0, 1.068)[0], (0.033, 0.023, 0.024)), paint("Nose", "#4a2430", GLOSS))
    point, normal = front_point(body, 0.237, 1.39)
    figure.add_pair(bead(point - 0.004 * normal, (0.058, 0.06, 0.012), facing(normal)), paint("Ears", "#ffc4ae"))

    def collar(points: np.ndarray) -> np.ndarray:
        return (
            np.hypot(np.hypot(points[:, 0], 1.08 * points[:, 2]) - 0.135, points[:, 1] - 0.878 + 0.1 * points[:, 2])
            - 0.038
        )

    figure.add(surface(collar, 0.024), teal)
    for x, tilt, length in (0.075, 14, 0.075), (0.118, 48, 0.058):
        turn = Rotation.from_euler("zxy", (tilt, -18, 24), degrees=True).as_matrix()
        figure.add(bead((x, 0.862 - length, 0.166 - 0.5 * (x - 0.075)), (0.034, length, 0.018), turn, 6), teal)
    return figure.finish(face.project)
