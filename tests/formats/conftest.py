import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests import figures
from vidanimator.model.mesh import BASE_COLOUR, Material, TextureMap


@pytest.fixture(scope="session")
def performance():
    """A character, textured above the waist and plain below, and a few frames of it travelling as it dances."""
    (character, rig), dance = figures.human(), figures.dancing()
    chosen = slice(20, 140, 20)
    root = dance.root[chosen] + np.outer(np.arange(6), (0.2, 0, 0.1))
    motion = replace(figures.held(6).with_root(root), fps=29.97, rotations=dance.rotations[chosen])
    mesh, image = character.mesh, io.BytesIO()
    Image.new("RGB", (4, 4), (255, 128, 0)).save(image, "PNG")
    dressed = replace(
        mesh,
        uvs=((mesh.vertices[:, :2] / 2).astype(np.float32),),
        face_materials=(mesh.vertices[mesh.faces[:, 0], 1] < 1).astype(np.int32),
        materials=(Material("Top 上", maps=(TextureMap(BASE_COLOUR, 0),)), Material("Legs", (0.1, 0.2, 0.6, 1.0))),
        images=(image.getvalue(),),
    )
    return (character := replace(character, mesh=dressed)), motion, figures.transferred(motion, character, rig)
