"""Builds a set around a performance."""

from collections.abc import Callable, Iterable

import numpy as np

from vidanimator.model.mesh import Material, Mesh
from vidanimator.render.camera import Points
from vidanimator.render.sets import meadow, neon, stage, studio, toon
from vidanimator.render.sets.shapes import CLEARING, Piece, Plot, together

BUILDERS: dict[str, Callable[[Plot], Iterable[Piece]]] = {
    "studio": studio.build,
    "stage": stage.build,
    "meadow": meadow.build,
    "toon": toon.build,
    "neon": neon.build,
}
ELBOW_ROOM = 1.0  # character sizes kept between the clearing's edge and the camera or the character
FINEST = 0.4  # the least `Plot.detail`, which bounds the number of tiles and blades of grass
_UNLIT = {"KHR_materials_unlit": {}}  # type: ignore[var-annotated]
_MATERIALS = Material("Set", extensions=_UNLIT), Material("Glow", alpha_mode="BLEND", extensions=_UNLIT)


def build_set(name: str, size: float, path: Points, eyes: Points) -> Mesh | None:
    """A set whose clearing holds the character's path and the camera's, so that nothing comes between them."""
    if name not in BUILDERS:
        return None
    centre = (path.min(axis=0) + path.max(axis=0)) / 2 * (1, 0, 1)
    roam, reach = (np.linalg.norm((points - centre)[:, ::2], axis=1).max() for points in (path, eyes))
    scale = max(size, (max(roam, reach) + ELBOW_ROOM * size) / CLEARING)
    return set_mesh(BUILDERS[name](Plot(roam / scale, max(size / scale, FINEST)))).moved(np.eye(3), scale, centre)


def set_mesh(pieces: Iterable[Piece]) -> Mesh:
    """The pieces as one unlit mesh. Faces with alpha are glows, which are blended in the order given."""
    points, faces, colours = together(pieces)
    glowing = (colours[faces, 3] < 1).any(axis=1).astype(np.int32)
    upward = np.tile(np.array([0, 1, 0], np.float32), (len(points), 1))  # unlit, so any normal will do
    colours = colours.clip(0, 1).astype(np.float32)
    return Mesh(points, faces, upward, colours=colours, face_materials=glowing, materials=_MATERIALS)
