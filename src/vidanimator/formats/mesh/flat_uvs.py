"""One set of UVs, for formats that have neither glTF's several sets nor its texture transforms."""

import numpy as np
from jaxtyping import Float

from vidanimator.formats.mesh.pieces import flip_v
from vidanimator.model.mesh import BASE_COLOUR, Mesh


def corner_uvs(mesh: Mesh) -> Float[np.ndarray, "corners 2"] | None:
    """Where each face's corners lie in its material's colour map, from the image's bottom left."""
    if not mesh.uvs:
        return None
    uvs, indices = mesh.uvs[0][mesh.faces], mesh.material_indices()
    for index, material in enumerate(mesh.materials):
        if texture := material.map(BASE_COLOUR) or next(iter(material.maps), None):
            uv_set, matrix = texture.placement()
            uvs[indices == index] = mesh.uvs[uv_set][mesh.faces[indices == index]] @ matrix[:, :2].T + matrix[:, 2]
    return flip_v(uvs.reshape(-1, 2))
