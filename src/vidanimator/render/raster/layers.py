"""A picture's geometry, sorted by how it is drawn."""

from dataclasses import dataclass

import numpy as np

from vidanimator.formats.mesh.normals import distinct_rows, unit
from vidanimator.model.mesh import Mesh, linear_to_srgb
from vidanimator.render.scene import linear

OUTLINE = 0.006  # character sizes
GROUND = 0.08  # character sizes from the floor within which a face of the set takes the floor's shadow


@dataclass(frozen=True)
class Layer:
    faces: np.ndarray
    solid: np.ndarray  # the numbers of the opaque faces
    sheer: np.ndarray  # and of the others
    two_sided: np.ndarray  # for each face
    grounded: np.ndarray  # likewise
    colours: np.ndarray | None = None  # painted RGBA for each vertex: linear on solid faces and sRGB on sheer ones


def lit_layer(mesh: Mesh, character_faces: int, size: float) -> Layer:
    """`mesh` is the character, followed by any props."""
    layer = _layer(mesh, size)
    layer.grounded[:character_faces] = 0
    return layer


def scenery_layer(mesh: Mesh, size: float) -> Layer:
    assert mesh.colours is not None
    colours = np.array(mesh.colours, np.float32, order="C")
    layer = _layer(mesh, size, colours)
    glowing = np.unique(mesh.faces[layer.sheer])
    colours[glowing, :3] = linear_to_srgb(colours[glowing, :3])
    return layer


@dataclass(frozen=True)
class Outline:
    """The mesh inside out, to be drawn a little larger."""

    layer: Layer
    widths: np.ndarray  # metres, at each vertex
    places: np.ndarray  # a number shared by all the vertices in one place, which must move as one or it would tear

    def points(self, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
        outward = unit(np.stack([np.bincount(self.places, axis) for axis in normals.T], axis=1))
        return points + self.widths[:, None] * outward[self.places]


def outline_of(mesh: Mesh, colour: str | None, size: float) -> Outline | None:
    """The scene's, in `colour`, or else that of the mesh's toon materials."""
    inks = [(*linear(colour), OUTLINE * size)] * len(mesh.materials) if colour else None
    inks = inks or [(*each.toon.ink, each.toon.outline) if each.toon else (0, 0, 0, 0) for each in mesh.materials]
    drawn = np.array(
        [ink[3] > 0 and each.alpha_mode == "OPAQUE" for ink, each in zip(inks, mesh.materials, strict=True)]
    )
    if not drawn.any():
        return None
    materials, nothing = mesh.material_indices(), np.zeros(len(mesh.faces), bool)
    colours, chosen = np.zeros((len(mesh.vertices), 4), np.float32), np.flatnonzero(drawn[materials])
    colours[mesh.faces] = np.array(inks)[materials, None]
    widths, colours[:, 3] = colours[:, 3].copy(), 1
    layer = Layer(np.array(mesh.faces[:, ::-1], np.int32, order="C"), chosen, chosen[:0], nothing, nothing, colours)
    return Outline(layer, widths, distinct_rows(mesh.vertices)[1])


def _layer(mesh: Mesh, size: float, colours: np.ndarray | None = None) -> Layer:
    materials = mesh.material_indices()
    opaque = np.array([material.alpha_mode == "OPAQUE" for material in mesh.materials])[materials]
    two_sided = np.array([material.double_sided for material in mesh.materials], bool)[materials]
    grounded = (np.abs(mesh.vertices[:, 1]) < GROUND * size)[mesh.faces].all(axis=1)
    faces = np.array(mesh.faces, np.int32, order="C")
    return Layer(faces, np.flatnonzero(opaque), np.flatnonzero(~opaque), two_sided, grounded, colours)
