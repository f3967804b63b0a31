"""Draws one picture of a mesh in a scene."""

import numpy as np
from jaxtyping import Float, UInt8

from vidanimator.character.mesh import Mesh
from vidanimator.formats.normals import with_normals
from vidanimator.render.backdrop import paint_backdrop
from vidanimator.render.camera import Camera, Points, frame_points
from vidanimator.render.raster import SAMPLES, bound_faces, cover_band
from vidanimator.render.scene import STUDIO, Scene, light_table
from vidanimator.render.shading import KEY, Frame, shade_band
from vidanimator.render.shadows import body_shadow, floor_shadow
from vidanimator.render.surface import prepare_surface

BAND = 24  # rows drawn at a time, so that their samples stay in the processor's cache

Picture = UInt8[np.ndarray, "height width 3"]


class Painter:
    """Draws one mesh in any pose. `draw` may be called from several threads at once."""

    def __init__(self, mesh: Mesh, width: int, height: int, scene: Scene = STUDIO) -> None:
        # Giving a mesh normals can add vertices: `sources` says which of the given mesh's each one copies.
        self.mesh, self.sources = with_normals(mesh)
        self._surface = prepare_surface(self.mesh)
        self._size = float(np.ptp(mesh.vertices, axis=0).max())
        self._width, self._height, self._scene, self._lights = width, height, scene, light_table(scene)

    def draw(self, points: Points, normals: Float[np.ndarray, "points 3"], camera: Camera) -> Picture:
        """An sRGB picture of `self.mesh` with its vertices at `points`."""
        surface, width, height = self._surface, self._width, self._height
        points, normals = np.array(points, float, order="C"), np.array(normals, float, order="C")
        key = self._lights[KEY, :3]
        shadow = floor_shadow(surface, points, key, self._size)
        image = paint_backdrop(self._scene, camera, self._size, shadow, width, height)

        projected = np.einsum("pj,ij->pi", points - camera.eye, camera.projection(width, height), order="C")
        boxes = np.zeros((len(surface.faces), 4), np.int32)
        bound_faces(surface, projected, width, height, boxes)
        seen = boxes[boxes[:, 3] > 0]
        if not len(seen):
            return image
        left, top, right, bottom = map(int, (seen[:, 0].min(), seen[:, 1].min(), seen[:, 2].max(), seen[:, 3].max()))
        eye, focal = (float(camera.eye[0]), float(camera.eye[1]), float(camera.eye[2])), camera.focal_length(height)
        frame = Frame(
            points, normals, projected, eye, focal, self._lights, body_shadow(surface, points, key, self._size)
        )
        owners = np.full((BAND, right - left, SAMPLES), -1, np.int32)
        nearness = np.empty(owners.shape, np.float32)
        for row in range(top, bottom, BAND):
            band = owners[: bottom - row]
            nearness.fill(0)
            cover_band(surface, projected, boxes, focal, left, row, band, nearness)
            shade_band(surface, frame, band, left, row, image)
        return image


def draw_still(
    mesh: Mesh, camera: Camera | None = None, width: int = 512, height: int = 512, scene: Scene = STUDIO
) -> Picture:
    """An sRGB picture of a mesh that stands on y = 0. Without a camera, it is seen whole from the front."""
    painter = Painter(mesh, width, height, scene)
    assert painter.mesh.normals is not None
    camera = camera or frame_points(mesh.vertices, width / height)
    return painter.draw(painter.mesh.vertices, painter.mesh.normals, camera)
