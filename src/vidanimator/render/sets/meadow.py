"""A summer meadow: grass and flowers, a ring of trees, hills, mountains and clouds."""

from collections.abc import Iterator

import numpy as np

from vidanimator.render.looks import LOOKS
from vidanimator.render.scene import linear
from vidanimator.render.sets.brushes import fade, glow, hazed, lit, mix, ramp, swell
from vidanimator.render.sets.shapes import Piece, Plot, around, ball, card, circle, dome, lathe, lying, sheets, together

SUN = LOOKS["meadow"].key.towards
HAZE = "#cfe9f0"
FLAT = 7.0  # the radius of the level ground
TUFTS, FLOWERS, TREES, BUSHES, PEBBLES, CLOUDS = 2600, 1300, 110, 26, 70, 22
LEAVES = (
    ("#256b58", "#4fa648", "#b2dd5c"),  # in shade, half lit and lit
    ("#2f7550", "#72b843", "#cfe76a"),
    ("#b8628f", "#f5a3c0", "#ffe0e6"),
)
NEEDLES = "#1c5553", "#2f8459", "#74bd68"
STONE = "#6c7896", "#a3a9b8", "#e3dfd8"
PETALS = "#ffffff", "#ffffff", "#ffe14f", "#ff9cc2", "#b9a4ff"


def build(plot: Plot) -> Iterator[Piece]:
    dice = np.random.default_rng(7)
    sky = dome(150)
    yield sky.coloured(ramp(sky.points[:, 1] / 150, {0: "#f2f6e6", 0.05: "#c8eafa", 0.16: "#7cc4f7", 0.5: "#3f8fe8"}))
    radii = np.r_[np.linspace(0, FLAT, 22), np.geomspace(FLAT + 0.4, 48, 30)]
    land = sheets(_on_land(radii[:, None], np.linspace(0, 360, 145)))
    yield hazed(land.coloured(_turf(land.points)), HAZE, _haze(land.radii))
    yield _mountains()
    yield from _earth(plot, dice)
    yield _grass(plot, dice)
    yield from _flowers(plot, dice)
    for index in range(TREES):
        # The nearest trees leave a gap behind the character, so that its outline stays clear.
        near = index < 14
        bearing = 19 + index * 24.8 + dice.uniform(-3, 3) if near else dice.uniform(0, 360)
        yield from _tree(bearing, dice.uniform(6.2, 8.5) if near else dice.uniform(13, 36), index, dice)
    for index in range(BUSHES):
        yield from _bush(360 / BUSHES * (index + dice.uniform(0.3, 0.9)), dice.uniform(5.2, 6.8), index, dice)
    for index in range(CLOUDS):
        yield _cloud(360 / CLOUDS * (index + dice.uniform(0.2, 0.8)), (12, 28, 17, 42)[index % 4], dice)


def _on_land(radii: np.ndarray | float, bearings: np.ndarray | float) -> np.ndarray:
    points = around(radii, 0.0, bearings)
    points[..., 1] = fade(radii, FLAT, 34) * (1.15 + 1.1 * swell(points / 11, 2))
    return points


def _haze(radii: np.ndarray | float) -> np.ndarray:
    return 0.5 * fade(radii, 4, 55)


def _turf(points: np.ndarray) -> np.ndarray:
    """Patches of lighter and darker green, and slopes that face the sun."""
    radii = np.hypot(points[..., 0], points[..., 2])
    slope = swell((points - np.array(SUN)) * (1, 0, 1) / 11, 2) - swell(points * (1, 0, 1) / 11, 2)
    patches = 0.3 * swell(points / 1.3, 4) * fade(radii, 16, 6) + 0.35 * fade(radii, 3.5, 0.5)
    return ramp(patches + 3.2 * slope * fade(radii, FLAT, 16), {-0.8: "#3f9450", 0: "#79bf4e", 0.8: "#bfe066"})


def _earth_edge(plot: Plot, bearings: np.ndarray) -> np.ndarray:
    """The radius of the patch of earth where the character performs, against which even a green one stands out."""
    return (min(plot.roam, 1.5) + 0.5 * plot.detail) * (1 + 0.07 * swell(around(1.6, 0.0, bearings), 3))


def _earth(plot: Plot, dice: np.random.Generator) -> Iterator[Piece]:
    bearings, rings = np.linspace(0, 360, 73), np.linspace(0, 1, 12)[:, None]
    patch = sheets(around(rings * _earth_edge(plot, bearings), 0.002, bearings))
    tone = 0.3 * swell(patch.points * 3, 1) - 1.2 * rings.repeat(len(bearings)) ** 6
    yield patch.coloured(ramp(tone, {-1.2: "#d2b177", -0.2: "#ecd39a", 0.4: "#f6e4b0"}))
    for bearing in dice.uniform(0, 360, PEBBLES):
        size = plot.detail * dice.uniform(0.2, 1) ** 3 * 0.022 + 0.004
        distance = float(_earth_edge(plot, np.array(bearing))) * dice.uniform(0, 1) ** 0.3
        pebble = ball(6).moved(scale=size * np.array([1.3, 0.6, 1])).placed(bearing, distance, 0.003)
        yield lit(pebble, SUN, "#a88f78", "#d3bc98", "#f7edd4", flat=True)


def _mountains() -> Piece:
    rows = np.array([0, 0.45, 0.78, 1])[:, None]
    bearings = np.linspace(0, 360, 121)
    peaks = 6.6 + 2.6 * swell(around(5.0, 0.0, bearings), 8) + 0.9 * swell(around(20.0, 0.0, bearings), 9)
    points = around(62 + 16 * rows, rows * peaks, bearings)
    points[1:3] += 1.1 * np.stack([swell(points[1:3] / 2, seed) for seed in range(3)], axis=-1) * (1.5, 0.5, 1.5)
    range_ = lit(sheets(points), (-1, 0.5, 0.2), "#7c9fd6", "#98b8e4", "#bcd4f0", flat=True)
    snow = fade(range_.points[range_.faces, 1].mean(axis=1).repeat(3), 5.6, 6.6)
    return hazed(hazed(range_, "#ffffff", 0.7 * snow), HAZE, fade(range_.points[:, 1], 5, 0.5))


def _scattered(plot: Plot, count: int, dice: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Spots on the level ground, and the size of a plant on each: they are low wherever the camera may stand."""
    bearings = dice.uniform(0, 360, round(count / plot.detail))
    inner = _earth_edge(plot, bearings) - 0.02
    radii = inner + (FLAT - inner) * dice.uniform(0, 1, len(bearings)) ** 1.5  # thickest where it is seen closest
    sizes = (
        plot.detail * dice.uniform(0.6, 1.2, len(radii)) * (0.8 + 0.85 * fade(radii, plot.roam + 1.5, plot.roam + 5))
    )
    return around(radii, 0.0, bearings), sizes


def _grass(plot: Plot, dice: np.random.Generator) -> Piece:
    spots, sizes = (values.repeat(4, axis=0) for values in _scattered(plot, TUFTS, dice))
    bearings = dice.uniform(0, 360, len(spots))
    out, side = around(sizes, 0.0, bearings), around(0.009 * sizes, 0.0, dice.uniform(0, 360, len(spots)))
    tips = spots + 0.04 * out + np.outer(sizes * dice.uniform(0.05, 0.09, len(spots)), (0, 1, 0))
    points = np.stack([spots + 0.012 * out - side, spots + 0.012 * out + side, tips], axis=1).reshape(-1, 3)
    colours = _turf(spots)[:, None] * np.array([[0.5, 0.66, 0.75], [0.62, 0.76, 0.8], [1.25, 1.12, 1.2]])
    return Piece(points, np.arange(len(points)).reshape(-1, 3), points).coloured(colours.reshape(-1, 3))


def _flowers(plot: Plot, dice: np.random.Generator) -> Iterator[Piece]:
    head = card(circle(10, (1, 0.62)))
    parts = [head, card(circle(5)).moved((0, 0, 0.06), 0.36), card(circle(5)).moved((0, 0, -0.06), 0.36)]
    flower = together(parts)
    tilted = flower.points @ np.array([[1, 0, 0], [0, 0.6, -0.8], [0, 0.8, 0.6]])
    petals = np.arange(len(tilted)) < len(head.points)
    for spot, size in zip(*_scattered(plot, FLOWERS, dice), strict=True):
        if swell(spot / 0.9, 6) > -0.15:  # they grow in drifts
            colours = mix(linear("#ffb62e"), linear(PETALS[dice.integers(len(PETALS))]), petals)
            shape = flower._replace(points=tilted * 0.028 * size).coloured(colours)
            yield shape.placed(dice.normal(0, 40), 0, 0.05 * size).moved(spot)


def _tree(bearing: float, distance: float, index: int, dice: np.random.Generator) -> Iterator[Piece]:
    foot, size = _on_land(distance, bearing), dice.uniform(0.85, 1.2) * (1 if distance < 10 else 0.75)
    if index % 3 == 1:
        tiers = [
            lathe([0, 0.52 - 0.12 * tier, 0], [0, 0, 0.72], 7).moved((0, 0.25 + 0.36 * tier, 0)) for tier in range(3)
        ]
        crown, tones = together(tiers), NEEDLES
    else:
        puffs = [((0, 1.08, 0), 0.5), ((0.36, 0.84, 0.1), 0.34), ((-0.36, 0.88, 0.05), 0.36), ((0, 0.8, -0.3), 0.32)]
        crown, tones = together(ball(8).moved(*puff) for puff in puffs), LEAVES[(0, 1, 0, 2, 1)[index % 5]]
        crown = crown.moved(0.05 * np.stack([swell(crown.points * 4, index + axis) for axis in range(3)], axis=-1))
    trunk = lathe([0.085, 0.055, 0.045], [-0.05, 0.2, 0.8], 6)
    for part, colours in (trunk, ("#4d3a3d", "#7d5740", "#b08552")), (crown, tones):
        shape = part.placed(dice.uniform(0, 360), 0).moved(foot, size)
        yield hazed(lit(shape, SUN, *colours, flat=True), HAZE, _haze(distance))
    if distance < 10:
        yield lying(glow("#1f5a4a", 0.7)).moved(foot + np.array([0.25, 0.03, -0.1]), size)


def _bush(bearing: float, distance: float, index: int, dice: np.random.Generator) -> Iterator[Piece]:
    """Every third is a boulder."""
    puffs = [((0, 0.1, 0), 0.24), ((0.25, 0.05, 0.06), 0.16), ((-0.22, 0.04, 0.08), 0.14)]
    size, stony = dice.uniform(0.7, 1.25), index % 3 == 0
    shape = together(ball(6 if stony else 8).moved(*puff) for puff in puffs).moved(scale=size * (0.75 if stony else 1))
    shape = shape.moved(0.03 * np.stack([swell(shape.points * 7, index + axis) for axis in range(3)], axis=-1))
    yield lit(shape.placed(bearing, distance), SUN, *(STONE if stony else LEAVES[index % 2]), flat=True)
    yield lying(glow("#1f5a4a", 0.7)).moved(scale=0.6 * size).placed(bearing + 0.6, distance, 0.01)


def _cloud(bearing: float, height: float, dice: np.random.Generator) -> Piece:
    places = np.linspace(-1, 1, 6) + dice.uniform(-0.1, 0.1, 6)
    radii = (0.5 - 0.28 * np.abs(places)) * dice.uniform(0.8, 1.25, 6)
    cloud = together(ball(14).moved((x, 0.35 * r, 0), r) for x, r in zip(places, radii, strict=True))
    cloud.points[:, 1] = np.maximum(cloud.points[:, 1], 0.15 * cloud.points[:, 1])
    shaded = cloud.coloured(ramp(cloud.points[:, 1] - 0.06 * cloud.points[:, 0], {-0.05: "#cfe0f7", 0.32: "#ffffff"}))
    return shaded.moved(scale=dice.uniform(5, 8.5) * np.array([1, 0.85, 0.5])).placed(bearing, 105, height)
