"""Shapes whose picture is known exactly."""

import io

import numpy as np
from PIL import Image

from vidanimator.model.animation import Animation, Skin
from vidanimator.model.mesh import BASE_COLOUR, Material, Mesh, TextureMap
from vidanimator.render.camera import Camera, frame_poses
from vidanimator.render.picture import Painter
from vidanimator.render.settings import CameraSettings

UNLIT = {"KHR_materials_unlit": {}}
RED = Material(colour=(0.578, 0.0, 0.0, 1.0), extensions=UNLIT)  # sRGB (200, 0, 0)
FACES = np.array([[0, 1, 2], [0, 2, 3]])
CORNERS = np.array([[-1.0, 0, 0], [1, 0, 0], [1, 2, 0], [-1, 2, 0]])
SQUARE = Mesh(CORNERS, FACES, materials=(RED,))
CAMERA = Camera(np.array([0, 1, 2.0]), np.array([0, 1, 0.0]), 90.0)  # the square fills the middle half


def textured(texels, **material):
    image = io.BytesIO()
    Image.fromarray(np.array(texels, np.uint8)).save(image, "PNG")
    look = Material(maps=(TextureMap(BASE_COLOUR, 0, {"wrapS": 33071, "wrapT": 33071}),), extensions=UNLIT, **material)
    uvs = np.array([[0.0, 1], [1, 1], [1, 0], [0, 0]])
    return Mesh(CORNERS, FACES, uvs=(uvs,), materials=(look,), images=(image.getvalue(),))


def carried(mesh, path, start=0.0):
    """The mesh moved as one piece along `path`, at 30 frames a second."""
    count, path = len(mesh.vertices), np.array(path, float)
    skin = Skin(
        ("Hips",), (-1,), (0,), np.zeros((1, 3)), np.zeros((count, 4), int), np.tile([1.0, 0, 0, 0], (count, 1))
    )
    return Animation(skin, 30.0, start, np.tile([0, 0, 0, 1.0], (len(path), 1, 1)), path[:, None])


def draw_still(mesh, camera, width, height, scene):
    """Without a camera, the mesh is seen whole from the front."""
    camera = camera or frame_poses([mesh.vertices], np.array([[0, CameraSettings.pitch, 1]]), 1, width / height)[0]
    painter = Painter(mesh, width, height, scene)
    return painter.draw(painter.mesh.vertices, painter.mesh.normals, camera)
