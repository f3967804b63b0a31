"""Shapes whose picture is known exactly."""

import io

import numpy as np
from PIL import Image

from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.model.mesh import BASE_COLOUR, Material, Mesh, TextureMap
from vidanimator.model.performance import Performance
from vidanimator.model.skeleton import Skeleton
from vidanimator.model.skin import Skin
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


def carried(mesh, path, start=0.0, fps=30.0):
    """The mesh moved as one piece along `path`."""
    count, path = len(mesh.vertices), np.array(path, float)
    skeleton = Skeleton.from_positions(["Hips"], [-1], ["Hips"], np.zeros((1, 3)))
    skin = Skin.bound_at_rest(skeleton, np.zeros((count, 4), int), np.tile([1.0, 0, 0, 0], (count, 1)))
    clip = Clip(skeleton, fps, np.tile([0, 0, 0, 1.0], (len(path), 1, 1)), path[:, None], start)
    return Performance.solo(Actor(mesh, skeleton, skin), clip)


def draw_still(mesh, camera, width, height, scene):
    """Without a camera, the mesh is seen whole from the front."""
    camera = camera or frame_poses([mesh.vertices], np.array([[0, CameraSettings.pitch, 1]]), 1, width / height)[0]
    painter = Painter(mesh, width, height, scene)
    return painter.draw(painter.mesh.vertices, painter.mesh.normals, camera)
