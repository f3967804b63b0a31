"""Draws one picture of a mesh in a scene."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, UInt8
from scipy import sparse

from vidanimator.formats.mesh.normals import with_normals
from vidanimator.formats.mesh.pieces import merge
from vidanimator.model.mesh import Mesh, srgb_to_linear
from vidanimator.render.camera import Camera, Points
from vidanimator.render.drawing import Drawing, draw
from vidanimator.render.raster.floor import floor_shadow
from vidanimator.render.raster.layers import lit_layer, outline_of, scenery_layer
from vidanimator.render.raster.shadows import Caster, body_shadow
from vidanimator.render.raster.surface import prepare_surface
from vidanimator.render.raster.vectors import Triple
from vidanimator.render.scene import Scene, character_size, linear
from vidanimator.render.shading.environment import Radiance, directions, environment_maps
from vidanimator.render.shading.frame import Frame
from vidanimator.render.shading.occlusion import Occluder

CUBE_SIDE = 24  # pixels, of the six views from which a set's light is taken

Picture = UInt8[np.ndarray, "height width channels"]  # sRGB; a fourth channel is straight alpha


class Painter:
    """Draws one mesh in any pose. `draw` may be called from several threads at once."""

    def __init__(self, mesh: Mesh, width: int, height: int, scene: Scene, size: float | None = None) -> None:
        """`size` is that of the largest character, for a mesh that has several."""
        # Giving a mesh normals can add vertices: `sources` says which of the given mesh's each one copies.
        self.mesh, self.sources = with_normals(mesh)
        self._width, self._height, self._scene, self._size = width, height, scene, size or character_size(mesh)
        self._whole = merge([self.mesh, scene.props]) if scene.props else self.mesh
        self._surface = prepare_surface(self._whole)
        self._lit = lit_layer(self._whole, len(mesh.faces), self._size)
        self._scenery = scenery_layer(scene.scenery, self._size) if scene.scenery else None
        self._outline = outline_of(self.mesh, scene.look.outline, self._size)
        self._occluder = Occluder(self.mesh, self._lit.solid[self._lit.solid < len(mesh.faces)], self._size)
        self._environment = environment_maps(scene.look, scene.surroundings)
        if self._scenery and not scene.look.toon:
            self._environment = environment_maps(scene.look, self._look_around())

    def draw(self, points: Points, normals: Float[np.ndarray, "points 3"], camera: Camera) -> Picture:
        """A picture of `self.mesh` with its vertices at `points`. It has alpha if the scene's look is transparent."""
        projection = camera.projection(self._width, self._height)
        return draw(self._prepared(points, normals, camera), projection, self._width, self._height)

    def draw_alone(
        self, points: Points, normals: Float[np.ndarray, "points 3"], camera: Camera
    ) -> tuple[Picture, int, int]:
        """Only the part of that picture which holds the mesh and its shadow, and that part's left and top."""
        drawing = self._prepared(points, normals, camera)
        projection, size = camera.projection(self._width, self._height), np.array([self._width, self._height])
        seen = projection @ (np.vstack([drawing.layers[-1][1], drawing.floor.corners()]) - camera.eye).T
        places = seen[:2] / seen[2] if seen[2].min() > 0 else np.c_[0 * size, size]
        corner = np.clip(places.min(axis=1) - 1, 0, size - 3).astype(int)
        width, height = (np.clip(places.max(axis=1) + 2, corner + 3, size).astype(int) - corner).tolist()
        projection[:2] -= np.outer(corner, projection[2])
        return draw(drawing, projection, width, height), int(corner[0]), int(corner[1])

    def posed(
        self,
        weights: sparse.csr_array,
        pose: Float[np.ndarray, "bones 3 4"],
        shapes: Float[np.ndarray, " shapes"] | None = None,
    ) -> tuple[Points, Float[np.ndarray, "points 3"]]:
        """The mesh's vertices and normals, carried by its bones. `weights` has a row for each of `self.sources`."""
        vertices, normals = (self.mesh.vertices, self.mesh.normals) if shapes is None else self.mesh.shaped(shapes)
        assert normals is not None
        maps = (weights @ pose.reshape(-1, 12)).reshape(-1, 3, 4)
        turned, normals = (np.einsum("pij,pj->pi", maps[..., :3], each) for each in (vertices, normals))
        return turned + maps[..., 3], normals

    def _prepared(self, points: Points, normals: np.ndarray, camera: Camera) -> Drawing:
        assert self._whole.normals is not None
        posed, look = len(points), self._scene.look
        all_points = np.concatenate([points, self._whole.vertices[posed:]], dtype=float)
        quads = np.zeros((2, len(all_points), 4), np.float32)
        quads[0, :, :3], quads[1, :posed, :3], quads[1, posed:, :3] = all_points, normals, self._whole.normals[posed:]
        layers = [(self._lit, all_points)]
        if self._outline:
            layers.append((self._outline.layer, self._outline.points(points, normals)))
        if self._scenery and self._scene.scenery:
            layers.append((self._scenery, self._scene.scenery.vertices))
        towards = np.divide(look.key.towards, np.linalg.norm(look.key.towards))
        body = self._surface._replace(faces=self._surface.faces[: len(self.mesh.faces)])
        caster = Caster.of(body, quads[0, :posed], towards)
        eye, focal = _triple(camera.eye), camera.focal_length(self._height) / self._size
        lights = _triple(towards), _triple(look.key.strength * linear(look.key.colour)), self._environment
        shades = body_shadow(caster, self._size), *self._occluder.densities(points)
        frame = Frame(quads[0], quads[1], eye, focal, *lights, *shades, look.toon)
        return Drawing(layers, self._surface, frame, floor_shadow(caster, self._size), look, self._size)

    def _look_around(self) -> Radiance:
        """The set, as it is seen from the middle of the character's height, at the set's centre."""
        assert self._scene.scenery and self.mesh.normals is not None
        vertices, ways = self._scene.scenery.vertices, directions()
        eye = (vertices.min(axis=0) + vertices.max(axis=0)) / 2 * (1, 0, 1) + (0, self._size / 2, 0)
        drawing = self._prepared(self.mesh.vertices, self.mesh.normals, Camera(eye, eye + 1))
        nobody = replace(self._lit, solid=self._lit.solid[:0], sheer=self._lit.sheer[:0]), drawing.layers[0][1]
        unshaded = drawing.floor._replace(values=0 * drawing.floor.values)
        drawing = drawing._replace(layers=[nobody, drawing.layers[-1]], floor=unshaded)
        axes, colours = np.vstack([np.eye(3), -np.eye(3)]), np.zeros_like(ways)
        for number, axis in enumerate(axes):
            projection = Camera(eye, eye + axis, 90).projection(CUBE_SIDE, CUBE_SIDE)
            picture = draw(drawing, projection, CUBE_SIDE, CUBE_SIDE)
            places = ways[own := (ways @ axes.T).argmax(axis=1) == number] @ projection.T
            x, y = (places[:, :2] / places[:, 2:]).astype(int).clip(0, CUBE_SIDE - 1).T
            colours[own] = srgb_to_linear(picture[y, x, :3] / 255)
        return colours


def _triple(values: np.ndarray) -> Triple:
    return float(values[0]), float(values[1]), float(values[2])
