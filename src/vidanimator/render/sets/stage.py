"""A theatre: a pool of light on wooden boards, a velvet curtain, strings of bulbs and spotlights' beams."""

from collections.abc import Iterator

import numpy as np

from vidanimator.render.scene import linear
from vidanimator.render.sets.brushes import fade, glow, mix, ramp, swell
from vidanimator.render.sets.shapes import Piece, Plot, around, card, circle, lathe, sheets

CURTAIN = 5.0
FOLDS = 132  # around the curtain
UPLIGHTS = 18
BOARD = 0.13, 1.5  # width and length
WARM = "#ffd28a"


def build(plot: Plot) -> Iterator[Piece]:
    yield from _boards(plot)
    yield _curtain()
    for light in range(UPLIGHTS * 4):
        yield from _bulb(360 / (UPLIGHTS * 4) * light, CURTAIN - 0.4, 0.045, 0.026)
    yield from _festoons(1.95, 0.36, 15.0)
    yield from _festoons(2.95, 0.45, 0.0)
    for bearing in range(0, 360, 90):
        for side, colour in (-1, "#9db4ff"), (1, "#ffc98a"):
            yield _beam(side * 3.6, side * 0.75, colour).placed(bearing, CURTAIN - 0.8)


def _uplight(bearings: np.ndarray, width: np.ndarray | float) -> np.ndarray:
    """1 over each lamp at the curtain's foot, falling away over `width` degrees."""
    step = 360 / UPLIGHTS
    return np.exp(-(((bearings % step - step / 2) / width) ** 2))


def _boards(plot: Plot) -> Iterator[Piece]:
    width, length = np.multiply(BOARD, plot.detail)
    dice, reach = np.random.default_rng(3), CURTAIN + 0.3
    lefts, starts = np.meshgrid(np.arange(-reach, reach, width), np.arange(-reach - length, reach, length))
    starts = starts + dice.uniform(0, length, lefts.shape[1])
    inside = np.hypot(lefts, starts + length / 2) < reach + length / 2
    x = lefts[inside, None, None] + np.array([0, 0.965]) * width
    z = starts[inside, None, None] + np.linspace(0, 0.995, 11)[:, None] * length
    boards = sheets(np.stack(np.broadcast_arrays(x, 0.0, z), axis=-1))
    shade = np.repeat(dice.normal(0.5, 0.2, inside.sum()), 22) + 0.16 * swell(boards.points * (30, 0, 1.2), 1)
    yield boards.coloured(ramp(shade, {0: "#c07c42", 1: "#eab473"}) * _floor_light(boards, plot))
    under = lathe(np.linspace(reach, 0, 30), np.full(30, -0.001), 48)
    yield under.coloured(linear("#8a5229") * _floor_light(under, plot))


def _floor_light(floor: Piece, plot: Plot) -> np.ndarray:
    edge, radii = plot.roam + 0.95 * plot.detail, floor.radii
    pool = 0.72 * fade(radii, edge + 0.3, edge - 0.25) + 0.22 * fade(radii, edge + 2.2, 0)
    bearings = np.degrees(np.arctan2(floor.points[:, 0], -floor.points[:, 2]))
    sheen = fade(radii, CURTAIN - 2.2, CURTAIN) * (0.25 + 0.75 * _uplight(bearings, 5.0))
    return pool[:, None] + np.array([0.035, 0.022, 0.06]) + sheen[:, None] * np.array([0.36, 0.07, 0.06])


def _curtain() -> Piece:
    bearings = np.linspace(0, 360, FOLDS * 8 + 1)
    heights = np.array([-0.02, 0.1, 0.3, 0.6, 1.0, 1.5, 2.1, 3.0, 4.5, 40])[:, None]
    wander = swell(around(2.2, 0.1 * np.minimum(heights, 4.5), bearings), 5)
    phase = FOLDS * np.radians(bearings) + 3.4 * wander
    curtain = sheets(around(CURTAIN - 0.06 * np.sin(phase), heights, bearings))
    nap = 0.1 + 0.9 * (0.5 + 0.5 * np.sin(phase + 0.5)) ** 1.3
    light = (0.42 + 0.72 * _uplight(bearings, 3.5 + 3.5 * heights) * np.exp(-heights / 1.1)) * np.exp(-heights / 4.5)
    tones = {0: "#12030b", 0.2: "#4d0718", 0.5: "#a3122a", 0.8: "#e8383a", 1.1: "#ff8a5c"}
    return curtain.coloured(ramp((nap * light).ravel(), tones))


def _bulb(bearing: float, distance: float, height: float, radius: float) -> Iterator[Piece]:
    yield card(circle(12)).coloured(linear("#fff7dc")).moved(scale=radius).placed(bearing, distance, height)
    yield glow(WARM, 0.7, 12).moved(scale=5 * radius).placed(bearing, distance - 0.02, height)


def _festoons(height: float, sag: float, offset: float) -> Iterator[Piece]:
    """A string of bulbs that hangs from a hook every 30 degrees."""
    bearings = np.linspace(0, 360, 289)
    heights = height - sag * (1 - ((bearings + offset + 15) % 30 / 15 - 1) ** 2)
    wire = sheets(around(CURTAIN - 0.25, heights + np.array([[0.0], [0.008]]), bearings))
    yield wire.coloured(linear("#1a0a08"))
    for bearing, hung in zip(bearings[1::2], heights[1::2], strict=True):
        yield from _bulb(bearing, CURTAIN - 0.27, hung - 0.022, 0.021)


def _beam(lamp: float, foot: float, colour: str) -> Piece:
    """An upright fan of light from a lamp overhead, at x = `lamp`, to the floor at x = `foot`."""
    along, across = np.linspace(0, 1, 9)[:, None], np.array([-1, -0.8, -0.45, 0, 0.45, 0.8, 1])
    middle = mix([lamp, 4.6, 0], [foot, 0, 0], along)
    beam = sheets(middle + (across * (0.03 + 0.72 * along))[..., None] * np.array([1, 0, 0]))
    return beam.coloured(linear(colour), (0.5 * (1 - across**2) ** 0.8 * (1 - along) ** 0.9).ravel())
