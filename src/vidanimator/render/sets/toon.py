"""A cartoon land of inked cut-outs: a chequered floor, spotted hills, bushes, clouds and a sunburst."""

from collections.abc import Iterator, Sequence

import numpy as np

from vidanimator.render.looks import LOOKS
from vidanimator.render.scene import linear
from vidanimator.render.sets.brushes import fade, mix, ramp
from vidanimator.render.sets.shapes import Piece, Plot, card, circle, lathe, sheets, tiles

INK = linear(str(LOOKS["toon"].outline))
LINE = 0.0026  # the ink's width, as a share of its distance
EDGE = 4.8  # the floor's radius
HORIZON = 8.8  # and the lawn's, behind which the hills rise
RAYS = 28
HILLS = ("#ff8fb1", "#ffb7cd"), ("#8f8bf5", "#b5b2ff"), ("#3fd0b0", "#86e8cf"), ("#ffa94d", "#ffcb85")


def build(plot: Plot) -> Iterator[Piece]:
    dice = np.random.default_rng(2)
    yield _sunburst()
    floor, odd = tiles(0.45 * plot.detail, EDGE)
    yield floor.coloured(mix(linear("#ffe98f"), linear("#ffd05c"), odd))
    yield lathe([EDGE, EDGE + 0.12], [0.002, 0.002], 96).coloured(INK)
    yield lathe([EDGE + 0.12, HORIZON], [0.002, 0.002], 96).coloured(linear("#7fdc5a"))
    yield lathe([HORIZON, HORIZON], [0, LINE * HORIZON], 96).coloured(INK)
    for index in range(28):
        far = index % 2
        bearing = 360 / 28 * (index + dice.uniform(-0.2, 0.2))
        height = dice.uniform(1.3, 2.1) * (0.35 + 0.65 * fade(abs((bearing + 180) % 360 - 180), 8, 30)) + 0.2 * far
        yield from _hill(bearing, 9 + 2 * far + 0.02 * index, height, HILLS[index % 4], dice)
    for index in range(20):
        puffs = [(-0.36, 0.08, 0.2), (0.38, 0.06, 0.18), (-0.1, 0.2, 0.26), (0.17, 0.14, 0.22)]
        size = dice.uniform(0.75, 1.2)
        yield from _puffs(18 * index + dice.uniform(6, 12), 5.6 + index % 2, 0, size, puffs, ("#2fae56", "#58cf5f"))
    for index in range(24):
        puffs = [(-0.62, 0, 0.24), (0.64, 0, 0.22), (-0.26, 0.14, 0.36), (0.24, 0.08, 0.32), (0, -0.04, 0.26)]
        height, size = (3.5, 6.4, 4.4, 9.0)[index % 4], dice.uniform(1.1, 1.7)
        yield from _puffs(15 * index + 14, 19 + 0.1 * index, height, size, puffs, ("#cfe9ff", "#ffffff"))


def _sunburst() -> Piece:
    """A sphere in wedges that meet on the horizon, behind the character and in front."""
    turns = (np.arange(RAYS)[:, None, None] + np.array([0, 1])) * 2 * np.pi / RAYS
    away = np.linspace(0, np.pi, 31)[:, None]
    points = np.broadcast_arrays(np.sin(away) * np.cos(turns), np.sin(away) * np.sin(turns), -np.cos(away))
    sky = sheets(np.stack(points, axis=-1))
    out = np.hypot(sky.points[:, 0], sky.points[:, 1])
    dark = ramp(out, {0: "#fff3b0", 0.16: "#a5e9f2", 0.5: "#35b8f2", 1: "#2aa4ee"})
    light = ramp(out, {0: "#fffbe0", 0.16: "#d3f7f7", 0.5: "#6cd2f8", 1: "#56c2f6"})
    return sky.coloured(mix(dark, light, np.arange(RAYS).repeat(62) % 2)).moved(scale=60)


def _hill(
    bearing: float, distance: float, height: float, tones: tuple[str, str], dice: np.random.Generator
) -> Iterator[Piece]:
    turns, width = np.linspace(0, np.pi, 33), dice.uniform(0.85, 1.2)
    outline = np.r_[[[1, -0.4]], np.c_[np.cos(turns), np.sin(turns) ** 0.8], [[-1, -0.4], [1, -0.4]]]
    ink = LINE * (distance + 2)
    yield card(outline * (width + ink, height + ink)).coloured(INK).placed(bearing, distance + 0.008)
    yield card(outline * (width, height)).coloured(linear(tones[0])).placed(bearing, distance)
    for x, y, radius in (-0.3, 0.68, 0.15), (0.32, 0.48, 0.2), (-0.46, 0.3, 0.12), (0.12, 0.84, 0.07):
        spot = card(circle(20)).moved((x * width, y * height, 0.008), radius * min(height, width))
        yield spot.coloured(linear(tones[1])).placed(bearing, distance)


def _puffs(
    bearing: float,
    distance: float,
    height: float,
    size: float,
    puffs: Sequence[tuple[float, float, float]],
    tones: tuple[str, str],
) -> Iterator[Piece]:
    """Discs, each an (x, y, radius), inked around as one shape and shaded on the side away from the light."""
    ink = LINE * (distance + 2) / size
    for x, y, radius in puffs:
        for shift, grown, colour in (
            ((0, 0, 0), ink, INK),
            ((0, 0, 0.01), 0, linear(tones[0])),
            ((-0.08 * radius, 0.14 * radius, 0.02), -0.17 * radius, linear(tones[1])),
        ):
            disc = card(circle(28)).moved(np.add((x, y, 0), shift), radius + grown).moved(scale=size)
            yield disc.coloured(colour).placed(bearing, distance, height)
