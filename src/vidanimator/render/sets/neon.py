"""A neon night: a glowing grid, wire mountains, stars and a striped setting sun."""

from collections.abc import Iterator

import numpy as np

from vidanimator.render.scene import linear
from vidanimator.render.sets.brushes import fade, glow, hazed, lit, mix, ramp, swell
from vidanimator.render.sets.shapes import Piece, Plot, around, card, circle, dome, lathe, sheets

GRID = 0.5  # between the floor's lines
REACH = 14.0  # at which they have faded away
HALO_REACH = 4.0
HORIZON = "#ff4fa3"
SUN = 80.0, 3.4, 10.8  # distance, height and radius
STARS = 700


def build(plot: Plot) -> Iterator[Piece]:
    sky = dome(100)
    dusk = {0: "#ff6f9c", 0.035: "#c22e96", 0.09: "#5c1a8a", 0.18: "#23105c", 0.45: "#0b0428"}
    yield sky.coloured(ramp(sky.points[:, 1] / 100, dusk))
    radii = np.r_[np.linspace(0, 6, 19), np.geomspace(6.6, 99, 22)]
    floor = lathe(radii, np.full(len(radii), -0.002), 96)
    yield floor.coloured(_floor_colours(floor, plot))
    yield from _grid(plot)
    yield glow("#ff5c8a", 0.75, 32).moved(scale=2.5 * SUN[2]).placed(0, SUN[0] + 2, SUN[1])
    yield _sun().placed(0, SUN[0], SUN[1])
    yield from _mountains()
    dice = np.random.default_rng(4)
    for rise, size in zip(np.arcsin(dice.uniform(0.07, 0.75, STARS)), dice.uniform(0.4, 1, STARS) ** 3, strict=True):
        star = card(circle(8, (1, 0.4))).moved(scale=0.1 + 0.3 * size).coloured(linear("#ffe9ff"))
        yield star.placed(dice.uniform(0, 360), 92 * np.cos(rise), 92 * np.sin(rise))


def _floor_colours(floor: Piece, plot: Plot) -> np.ndarray:
    """Dark glass, with a pool of light for the character and a streak from the sun."""
    radii, x, z = floor.radii, floor.points[:, 0], floor.points[:, 2]
    dark = ramp(radii, {0: "#140833", 5: "#190938", 14: "#4a1268", 40: "#b02a8c", 99: HORIZON})
    streak = np.exp(-((x / (0.5 + 0.12 * radii)) ** 2)) * fade(-z, 0, 16)
    pool = fade(radii, plot.roam + 1.7 * plot.detail, 0)
    return mix(mix(dark, linear("#ff6a8c"), 0.55 * streak), linear("#5a35b8"), 0.8 * pool)


def _grid(plot: Plot) -> Iterator[Piece]:
    """Each line is a bright core, with a glow on it where it is near enough to show."""
    step = GRID * plot.detail
    places = np.arange(-np.ceil(REACH / step), np.ceil(REACH / step) + 1)[:, None, None] * step
    along = np.sinh(np.linspace(-3, 3, 25))[:, None] * REACH / np.sinh(3)

    def lines(across: tuple[float, ...], height: float, reach: float) -> Piece:
        x, y, z = np.broadcast_arrays(places + np.array(across) * plot.detail, height, along)
        both = sheets(np.stack([np.stack([x, y, z], axis=-1), np.stack([z, y + 0.0005, x], axis=-1)]))
        both = both.coloured(ramp(both.radii, {1: "#45e6ff", 4: "#c65cff", 8: "#ff4fc0"}))
        return both._replace(faces=both.faces[(both.radii[both.faces] < reach).any(axis=1)])

    cores, halos = lines((-0.004, 0.004), 0.001, REACH), lines((-0.04, -0.012, 0.012, 0.04), 0.003, HALO_REACH)
    yield cores.coloured(mix(_floor_colours(cores, plot), cores.colours[:, :3], fade(cores.radii, REACH, 2) ** 2))
    alpha = np.resize([0, 0.2, 0.2, 0], len(halos.points)) * fade(halos.radii, HALO_REACH, 1)
    yield halos.coloured(linear("#5fb4ff"), alpha)


def _sun() -> Piece:
    """A disc in slices, whose gaps widen downwards."""
    tops = np.array([1, 0.5, 0.37, 0.24, 0.11, -0.02, -0.15, -0.28])
    bottoms = np.r_[tops[1:], -0.41] + np.linspace(0.012, 0.07, len(tops))
    y = np.sin(np.linspace(np.arcsin(tops), np.arcsin(bottoms), 14).T)[..., None]
    sun = sheets(np.stack(np.broadcast_arrays(np.sqrt(1 - y**2) * np.array([-1, 1]), y, 0.0), axis=-1))
    return sun.coloured(ramp(sun.points[:, 1], {-0.3: "#ff3d9a", 0.3: "#ff9a52", 0.9: "#fff08a"})).moved(scale=SUN[2])


def _mountains() -> Iterator[Piece]:
    """They part in front of the sun. Each facet is drawn again, smaller, which leaves a bright rim."""
    bearings, rows = np.linspace(0, 360, 101), np.array([0, 0.3, 0.65, 1])[:, None]
    points = around(34 + 14 * rows, 0.0, bearings + 1.8 * (np.arange(4)[:, None] % 2))
    valley = fade(np.minimum(bearings, 360 - bearings), 3, 24)
    points[..., 1] = rows * valley * (4 + 1.7 * swell(points / 9, 3) + 1.3 * swell(points / 2, 5)) - 0.01
    rock = lit(sheets(points), (0, 0.4, -1), "#12062e", "#2c0f5e", "#7a2394", flat=True)
    rock = hazed(rock, "#a82889", 0.8 * fade(rock.points[:, 1], 1.3, 0))
    yield hazed(rock, "#4fd8ff", 0.55 * fade(rock.points[:, 1], 0, 3))
    middles = rock.points[rock.faces].mean(axis=1).repeat(3, axis=0)
    yield rock._replace(points=mix(rock.points, middles, 0.06)).moved((0, 0.004, 0), 0.995)
