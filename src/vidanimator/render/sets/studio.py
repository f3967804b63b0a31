"""A photographer's pastel studio: a tiled floor that sweeps up into a wall, with arches, plinths and balls."""

from collections.abc import Iterator

import numpy as np

from vidanimator.render.looks import LOOKS
from vidanimator.render.scene import linear
from vidanimator.render.sets.brushes import fade, glow, lit, mix, ramp
from vidanimator.render.sets.shapes import Piece, Plot, ball, lathe, lying, sheets, tiles

WALL = 6.4
TILE = 0.4
LIGHT = LOOKS["studio"].key.towards
SHADOW = "#6d5aa8"
PEACH = "#d9788f", "#ffa894", "#ffd9bf"  # in shade, half lit and lit
MINT = "#5c9fb5", "#8fdad0", "#d5f7e6"
BUTTER = "#dd9470", "#ffd07f", "#fff0bd"
CREAM = "#b3a0d6", "#eedff0", "#fffaf4"
VIOLET = "#6a5fc4", "#9c8ff0", "#d3c8ff"
LAMPS = (-19, 2.35, 0.17), (-11, 3.15, 0.23), (2, 3.7, 0.15), (12, 2.8, 0.2), (21, 3.4, 0.14)  # bearing, height, radius
BAYS = 6  # around the wall


def build(plot: Plot) -> Iterator[Piece]:
    yield from room(plot, ("#fff3ee", "#f3dfe8"), {0: "#dcc4ea", 0.7: "#c6b4ee", 2.2: "#9d98e8", 5: "#7a7fdc"})
    for bay in range(BAYS):
        bearing = 360 / BAYS * bay
        tones = (PEACH, MINT, BUTTER)[bay % 3], (MINT, BUTTER, PEACH)[bay % 3]
        yield from _arches(bearing)
        yield from _plinth(bearing + 24, 5.3, 0.34, 0.62, CREAM, (0.23, tones[0]))
        yield from _plinth(bearing + 30.5, 5.6, 0.27, 1.05, VIOLET, (0.15, BUTTER))
        yield from _plinth(bearing + 35.5, 5.0, 0.4, 0.26, tones[1], (0.27, CREAM))
        yield from _ball(bearing + 28.5, 4.6, 0.0, 0.12, tones[1])
        yield from _ball(bearing + 42, 4.75, 0.0, 0.16, PEACH)
        for index, (turn, height, radius) in enumerate(LAMPS):
            yield from _lamp(bearing + turn, height, radius, (BUTTER, CREAM, PEACH, MINT)[(index + bay) % 4])


def room(plot: Plot, chequer: tuple[str, str], wall: dict[float, str]) -> Iterator[Piece]:
    """The bare floor and wall. `wall` gives its colour by height."""
    floor, odd = tiles(TILE * plot.detail, WALL)
    pattern = mix(linear(chequer[0]), linear(chequer[1]), odd)
    yield floor.coloured(mix(pattern, linear(wall[0]), fade(floor.radii, min(plot.roam + 0.3, 3), WALL - 1)))
    turns = np.linspace(0, np.pi / 2, 7)
    heights = [*(0.7 - 0.7 * np.cos(turns)), 1.2, 1.7, 2.2, 3.5, 5, 40]
    sweep = lathe([*(WALL - 0.7 + 0.7 * np.sin(turns)), *[WALL] * 6], heights, 72)
    yield sweep.coloured(ramp(sweep.points[:, 1], wall))


def _arches(bearing: float) -> Iterator[Piece]:
    """Arches within arches, which grow warmer towards a lit middle."""
    turns = np.linspace(0, np.pi, 33)
    across, rise = np.r_[1, np.cos(turns), -1], np.r_[0, np.sin(turns), 0]
    shoulder = np.r_[0, np.full(len(turns), 0.72), 0]
    bands = [(1.42, "#f6ecf8", "#d9c6f0"), (1.34, "#d98fc0", "#f3b0cb"), (1.1, "#f2a0ae", "#ffc4bb")]
    bands += [(0.86, "#ffbba6", "#ffdcc2"), (0.62, "#ffdcb8", "#fff3dc")]
    for (outer, rim, colour), inner in zip(bands, [*(band[0] for band in bands[1:]), 0], strict=True):
        radii = np.array([outer, max(outer - 0.1, inner), inner])[:, None]
        band = sheets(np.stack(np.broadcast_arrays(radii * across, shoulder + radii * rise, 0.0), axis=-1))
        yield band.coloured(ramp(np.repeat([0, 0.75, 1], len(across)), {0: rim, 1: colour})).placed(bearing, 5.5)
    yield lying(glow("#ffdcc4", 0.75)).moved(scale=(1.7, 1, 1.5)).placed(bearing, 5.4, 0.003)


def _lamp(bearing: float, height: float, radius: float, tones: tuple[str, ...]) -> Iterator[Piece]:
    """A globe on a cord, high enough to fill a vertical picture."""
    yield lathe([0.005, 0.005], [0, 30], 3).coloured(linear("#e4dcff")).placed(bearing, 5.2, height)
    yield lit(ball().moved(scale=radius).placed(bearing, 5.2, height), LIGHT, *tones)


def _plinth(
    bearing: float, distance: float, radius: float, height: float, tones: tuple[str, ...], top: tuple[float, tuple]
) -> Iterator[Piece]:
    radii = radius - np.array([0, 0, 0, 0.006, 0.02, 0.04, radius])
    drum = lathe(radii, height - np.array([height, 0.04, 0.02, 0.006, 0, 0, 0]))
    yield lit(drum.placed(bearing, distance), LIGHT, *tones)
    yield lying(glow(SHADOW, 0.95)).moved(scale=2.1 * radius).placed(bearing + 0.8, distance, 0.004)
    yield from _ball(bearing, distance, height, *top)


def _ball(bearing: float, distance: float, height: float, radius: float, tones: tuple[str, ...]) -> Iterator[Piece]:
    yield lit(ball(32).moved(scale=radius).placed(bearing, distance, height + radius), LIGHT, *tones)
    yield lying(glow(SHADOW, 0.7)).moved(scale=1.4 * radius).placed(bearing, distance, height + 0.005)
