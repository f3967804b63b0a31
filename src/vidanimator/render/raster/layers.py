"""A picture's geometry, sorted by how it is drawn."""

from dataclasses import dataclass

import numpy as np

from vidanimator.formats.mesh.normals import distinct_rows
from vidanimator.model.mesh import Mesh, linear_to_srgb
from vidanimator.render.scene import linear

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
    colours = mesh.colours.astype(np.float32)
    layer = _layer(mesh, size, colours)
    glowing = np.unique(mesh.faces[layer.sheer])
    colours[glowing, :3] = linear_to_srgb(colours[glowing, :3])
    return layer


def outline_layer(mesh: Mesh, colour: str) -> tuple[Layer, np.ndarray]:
    """The mesh inside out, to be drawn a little larger, and for each vertex a number shared by all in its place.

    Those in one place must move as one, or the outline would tear along creases.
    """
    opaque, nothing = _layer(mesh, 0.0).solid, np.zeros(len(mesh.faces), bool)
    colours = np.tile(np.array([*linear(colour), 1], np.float32), (len(mesh.vertices), 1))
    faces = np.array(mesh.faces[:, ::-1], np.int32, order="C")
    return Layer(faces, opaque, opaque[:0], nothing, nothing, colours), distinct_rows(mesh.vertices)[1]


def _layer(mesh: Mesh, size: float, colours: np.ndarray | None = None) -> Layer:
    materials = mesh.material_indices()
    opaque = np.array([material.alpha_mode == "OPAQUE" for material in mesh.materials])[materials]
    two_sided = np.array([material.double_sided for material in mesh.materials], bool)[materials]
    grounded = (np.abs(mesh.vertices[:, 1]) < GROUND * size)[mesh.faces].all(axis=1)
    faces = np.array(mesh.faces, np.int32, order="C")
    return Layer(faces, np.flatnonzero(opaque), np.flatnonzero(~opaque), two_sided, grounded, colours)
