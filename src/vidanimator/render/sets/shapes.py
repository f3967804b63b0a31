"""The shapes that sets are made of. One unit is about a character's size, and the stage's middle is the origin."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from numpy.typing import ArrayLike

CLEARING = 4.2  # the radius within which nothing may stand that could hide the character


class Plot(NamedTuple):
    """What a set must make room for."""

    roam: float  # how far the character goes from the middle
    detail: float  # the character's size, at most 1: what lies at its feet is scaled by this


class Piece(NamedTuple):
    points: Float[np.ndarray, "points 3"]
    faces: Int[np.ndarray, "faces 3"]
    colours: Float[np.ndarray, "points 4"]  # linear RGBA

    def coloured(self, colours: ArrayLike, alpha: ArrayLike = 1.0) -> "Piece":
        """With one RGB and alpha for all the points, or one for each."""
        filled = np.empty((len(self.points), 4))
        filled[:, :3], filled[:, 3] = colours, alpha
        return self._replace(colours=filled)

    def moved(self, shift: ArrayLike = 0.0, scale: ArrayLike = 1.0) -> "Piece":
        return self._replace(points=self.points * np.asarray(scale) + np.asarray(shift))

    def placed(self, bearing: float, distance: float, height: float = 0.0) -> "Piece":
        """Set at `bearing` degrees to the right of straight behind the character, with its +Z side to the middle."""
        cos, sin = np.cos(np.radians(bearing)), np.sin(np.radians(bearing))
        turn = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        return self._replace(points=(self.points + np.array([0, height, -distance])) @ turn)

    def faceted(self) -> "Piece":
        """With no point shared between faces, so that each can have a colour of its own."""
        corners = self.faces.ravel()
        return Piece(self.points[corners], np.arange(len(corners)).reshape(-1, 3), self.colours[corners])

    @property
    def radii(self) -> Float[np.ndarray, " points"]:
        """Distances from the upright axis."""
        return np.hypot(self.points[:, 0], self.points[:, 2])


def together(pieces: Iterable[Piece]) -> Piece:
    points, faces, colours = zip(*pieces, strict=True)
    offsets = np.cumsum([0, *map(len, points)])
    shifted = [each + offset for each, offset in zip(faces, offsets, strict=False)]
    return Piece(np.concatenate(points), np.concatenate(shifted), np.concatenate(colours))


def sheets(points: Float[np.ndarray, "*sheets rows columns 3"]) -> Piece:
    """One or many surfaces, each through a grid of points."""
    index = np.arange(points.size // 3).reshape(-1, *points.shape[-3:-1])
    a, b, c, d = index[:, :-1, :-1], index[:, :-1, 1:], index[:, 1:, 1:], index[:, 1:, :-1]
    return Piece(points.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3), np.ones((index.size, 4)))


def around(radii: ArrayLike, heights: ArrayLike, bearings: ArrayLike) -> Float[np.ndarray, "*shape 3"]:
    """Points from cylindrical coordinates, with bearings as in `Piece.placed`."""
    turns = np.radians(bearings)
    return np.stack(np.broadcast_arrays(radii * np.sin(turns), heights, radii * -np.cos(turns)), axis=-1)


def lathe(radii: ArrayLike, heights: ArrayLike, sides: int = 32) -> Piece:
    """A profile, given from the bottom up, turned about the upright axis."""
    return sheets(around(np.reshape(radii, (-1, 1)), np.reshape(heights, (-1, 1)), np.linspace(360, 0, sides + 1)))


def ball(sides: int = 24) -> Piece:
    """Of radius 1, about the origin."""
    turns = np.linspace(0, np.pi, sides // 2 + 1)
    return lathe(np.sin(turns), -np.cos(turns), sides)


def dome(radius: float) -> Piece:
    """A sky, from a little under the horizon. Its rings are closest there, where its colour changes fastest."""
    rises = np.radians([-4, 0, 1, 2, 3, 4.5, 6, 8, 10, 13, 17, 22, 30, 45, 65, 90])
    return lathe(radius * np.cos(rises), radius * np.sin(rises), 48)


def tiles(side: float, reach: float) -> tuple[Piece, Int[np.ndarray, " points"]]:
    """Square floor tiles out to `reach`, and 0 or 1 for each point, as on a chessboard."""
    steps = np.arange(-np.ceil(reach / side), np.ceil(reach / side))
    cells = np.stack(np.meshgrid(steps, [0], steps), axis=-1).reshape(-1, 3)
    cells = cells[np.linalg.norm(cells + 0.5, axis=1) < reach / side + 1]
    corners = np.array([[[0, 0, 0], [1, 0, 0]], [[0, 0, 1], [1, 0, 1]]])
    return sheets((cells[:, None, None] + corners) * side), np.repeat(cells.sum(axis=1).astype(int) % 2, 4)


def card(outline: Float[np.ndarray, "corners 2"], rings: ArrayLike = (0, 1)) -> Piece:
    """An upright flat shape, all of whose closed outline can be seen from the origin. `rings` are scaled copies."""
    return sheets(np.reshape(rings, (-1, 1, 1)) * np.c_[outline, np.zeros(len(outline))])


def circle(sides: int = 32, radii: ArrayLike = 1.0) -> Float[np.ndarray, "corners 2"]:
    """A closed outline that starts at the top. `radii` repeat around it, so two make a star."""
    turns = np.linspace(0, 2 * np.pi, sides + 1)
    return np.c_[np.sin(turns), np.cos(turns)] * np.resize(radii, sides + 1)[:, None]


def lying(piece: Piece) -> Piece:
    """An upright flat piece, laid on the floor."""
    return piece._replace(points=piece.points[:, [0, 2, 1]])
