"""Paints light, haze and glows onto shapes."""

from collections.abc import Mapping

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from vidanimator.formats.mesh.normals import distinct_rows, unit
from vidanimator.model.mesh import linear_to_srgb, srgb_to_linear
from vidanimator.render.scene import linear
from vidanimator.render.sets.shapes import Piece, card, circle

Colours = Float[np.ndarray, "*shape 3"]  # linear


def ramp(values: ArrayLike, stops: Mapping[float, str]) -> Colours:
    """A gradient, given in rising order. It is blended in sRGB, where steps look even."""
    colours = linear_to_srgb(np.array([linear(colour) for colour in stops.values()]))
    return srgb_to_linear(np.stack([np.interp(np.asarray(values), list(stops), part) for part in colours.T], axis=-1))


def mix(one: ArrayLike, other: ArrayLike, share: ArrayLike) -> Colours:
    """`share` of the way from one colour to the other."""
    return np.asarray(one) + np.subtract(other, one) * np.asarray(share)[..., None]


def fade(values: ArrayLike, start: float, end: float) -> Float[np.ndarray, "*shape"]:
    """0 at `start` and 1 at `end`, easing in and out."""
    share = np.clip((np.asarray(values) - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def lit(piece: Piece, towards: ArrayLike, dark: str, middle: str, light: str, *, flat: bool = False) -> Piece:
    """A solid in three tones, by how squarely it faces a light. It is smooth, or has `flat` facets."""
    piece = piece.faceted() if flat else piece
    a, b, c = np.moveaxis(piece.points[piece.faces], 1, 0)
    places = np.arange(len(piece.points)) if flat else distinct_rows(piece.points.round(6) + 0.0)[1]
    normals = np.zeros((len(piece.points), 3))
    np.add.at(normals, places[piece.faces], np.cross(b - a, c - a)[:, None])
    facing = unit(normals)[places] @ (np.asarray(towards) / np.linalg.norm(towards))
    return piece.coloured(ramp(facing, {-0.55: dark, 0.3: middle, 1: light}))


def hazed(piece: Piece, colour: str, share: ArrayLike) -> Piece:
    return piece.coloured(mix(piece.colours[:, :3], linear(colour), share))


def glow(colour: str, strength: float, sides: int = 16) -> Piece:
    """An upright disc of radius 1 that fades away from its middle. With a dark colour, it is a soft shadow."""
    rings = np.array([0, 0.15, 0.3, 0.5, 0.72, 1])
    alpha = min(strength, 0.99) * (1 - rings**2) * np.exp(-3 * rings**2)
    return card(circle(sides), rings).coloured(linear(colour), np.repeat(alpha, sides + 1))


def swell(places: Float[np.ndarray, "*shape axes"], seed: int) -> Float[np.ndarray, "*shape"]:
    """Smooth noise, mostly from -1 to 1, whose bumps are about a unit across."""
    dice = np.random.default_rng(seed)
    waves = unit(dice.normal(size=(9, places.shape[-1]))) * dice.uniform(1.5, 4.5, (9, 1))
    return np.sin(places @ waves.T + dice.uniform(0, 7, 9)).sum(axis=-1) / 4
