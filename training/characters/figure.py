"""Puts a character together from painted surfaces and small solid features."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from training.characters.fields import Field, Point, front_point
from vidanimator.formats.mesh.normals import unit, with_normals
from vidanimator.formats.mesh.pieces import join, transformed
from vidanimator.model.mesh import BASE_COLOUR, Material, Mesh, TextureMap
from vidanimator.render.raster.textures import CLAMP
from vidanimator.render.scene import linear

MATT, GLOSS = 0.55, 0.15  # roughness


class Figure:
    def __init__(self) -> None:
        self._pieces: list[Mesh] = []
        self._materials: list[Material] = []
        self._images: list[bytes] = []

    def add(self, piece: Mesh, material: Material, patches: Sequence[tuple[Field, Material]] = ()) -> None:
        """Add a surface. The part of it inside each patch's field is cut out, cleanly, and takes that material."""
        for field, patch in patches:
            inside, piece = _cut(piece, field)
            self.add(inside, patch)
        if material not in self._materials:
            self._materials.append(material)
        self._pieces.append(replace(piece, face_materials=np.full(len(piece.faces), self._materials.index(material))))

    def add_pair(self, piece: Mesh, material: Material) -> None:
        """Add a feature on the left, and its mirror image."""
        self.add(piece, material)
        self.add(transformed(piece, np.diag([-1.0, 1, 1, 1])), material)

    def add_eyes(self, head: Field, x: float, y: float, size: float, iris: str) -> None:
        """Big glossy eyes, `size` metres from centre to top, with catchlights that agree on where the light is."""
        for side in 1, -1:
            point, normal = front_point(head, side * x, y)
            turn = facing(normal + np.array([0, 0, 0.25]))
            layers = (
                (paint("EyeWhite", "#ffffff", GLOSS), (0, 0, -0.08), (0.88, 1.0, 0.36), 10),
                (paint("Iris", iris, GLOSS), (-0.09 * side, -0.02, 0.04), (0.7, 0.83, 0.33), 8),
                (paint("Pupil", "#1c1220", GLOSS), (-0.1 * side, 0.06, 0.13), (0.55, 0.64, 0.28), 8),
                (SPARKLE, (-0.1 * side - 0.2, 0.34, 0.35), (0.21, 0.21, 0.08), 6),
                (SPARKLE, (-0.1 * side + 0.24, -0.26, 0.35), (0.1, 0.1, 0.06), 5),
            )
            for material, offset, radii, rings in layers:
                self.add(bead(point + turn @ offset * size, np.multiply(radii, size), turn, rings), material)

    def textured(self, name: str, image: Image.Image) -> Material:
        encoded = io.BytesIO()
        image.save(encoded, "PNG", optimize=True)
        self._images.append(encoded.getvalue())
        texture = TextureMap(BASE_COLOUR, len(self._images) - 1, {"wrapS": CLAMP, "wrapT": CLAMP})
        return Material(name, roughness=MATT, double_sided=False, maps=(texture,))

    def finish(self, project: Callable[[np.ndarray], np.ndarray]) -> Mesh:
        """The whole mesh on y = 0, with `project` giving each point's UV."""
        mesh = join(self._pieces, self._materials, self._images)
        mesh = replace(mesh, uvs=(project(mesh.vertices),))
        return mesh.moved(np.eye(3), 1.0, np.array([0, -mesh.vertices[:, 1].min(), 0]))


def paint(name: str, colour: str, roughness: float = MATT) -> Material:
    return Material(name, (*linear(colour).tolist(), 1.0), roughness=roughness, double_sided=False)


SPARKLE = replace(paint("Sparkle", "#ffffff"), emissive=(0.8, 0.8, 0.8))


def facing(direction: np.ndarray) -> np.ndarray:
    """The rotation that takes +Z to `direction`, and keeps +Y as upright as it can."""
    side = np.cross((0, 1, 0), direction)
    return unit(np.array([side, np.cross(direction, side), direction], float)).T


def bead(
    centre: Point | np.ndarray,
    radii: Point | np.ndarray,
    turn: np.ndarray | None = None,
    rings: int = 8,
    bend: Callable[[np.ndarray], np.ndarray] = lambda points: points,
    sides: int | None = None,
) -> Mesh:
    """A unit sphere with its poles on Z, reshaped by `bend`, then scaled, turned and placed."""
    count = sides or 2 * rings + 4
    polar, around = np.meshgrid(
        np.arange(1, rings) * np.pi / rings, np.arange(count) * 2 * np.pi / count, indexing="ij"
    )
    points = np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], axis=-1)
    points = np.vstack([(0, 0, 1), points.reshape(-1, 3), (0, 0, -1)])
    grid = np.vstack([np.zeros(count, int), 1 + np.arange(polar.size).reshape(polar.shape), [len(points) - 1] * count])
    beside = np.roll(grid, -1, axis=1)
    upper, lower = np.dstack([grid[:-2], grid[1:-1], beside[1:-1]]), np.dstack([grid[1:-1], beside[2:], beside[1:-1]])
    fill = np.dstack([grid[1:-2], beside[2:-1], beside[1:-2]])
    faces = np.vstack([upper.reshape(-1, 3), fill.reshape(-1, 3), lower[-1]])
    points = (bend(points) * radii) @ (np.eye(3) if turn is None else turn).T + centre
    normals = np.zeros_like(points)
    areas = np.cross(points[faces[:, 1]] - points[faces[:, 0]], points[faces[:, 2]] - points[faces[:, 0]])
    np.add.at(normals, faces, areas[:, None])
    return with_normals(Mesh(points, faces, normals))[0]


def _cut(mesh: Mesh, field: Field) -> tuple[Mesh, Mesh]:
    """The parts inside and outside a field, with the faces that cross its border split along it."""
    assert mesh.normals is not None
    values = field(mesh.vertices)
    inside = values < 0
    rows = list(np.c_[mesh.vertices, mesh.normals])
    crossings: dict[tuple[int, int], int] = {}

    def crossing(one: int, other: int) -> int:
        one, other = sorted((one, other))
        if (one, other) not in crossings:
            crossings[one, other] = len(rows)
            rows.append(rows[one] + (rows[other] - rows[one]) * values[one] / (values[one] - values[other]))
        return crossings[one, other]

    sides: dict[bool, list[tuple[int, ...]]] = {True: [], False: []}
    for face in mesh.faces:
        within = inside[face]
        if within.all() or not within.any():
            sides[within[0]].append(tuple(face))
            continue
        lone, second, third = np.roll(face, -np.argmax(within == (within.sum() == 1)))
        near, far = crossing(lone, second), crossing(lone, third)
        sides[inside[lone]].append((lone, near, far))
        sides[not inside[lone]] += (near, second, third), (near, third, far)

    def part(faces: list[tuple[int, ...]]) -> Mesh:
        used, corners = np.unique(faces, return_inverse=True)
        return Mesh(np.array(rows)[used, :3], corners.reshape(-1, 3), unit(np.array(rows)[used, 3:]))

    return part(sides[True]), part(sides[False])
