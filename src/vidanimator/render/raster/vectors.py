"""Sums on quads. A point or a direction has 0 in its last lane, and a number that comes of them fills all four."""

from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import Block, Quad, maximum, minimum, quad, shuffle, sqrt, swap_halves, swap_pairs

Triple = tuple[float, float, float]

_rolled = shuffle(1, 2, 0, 3)
_swap_all_pairs, _swap_all_halves = (shuffle(*(lane ^ step for lane in range(16))) for step in (1, 2))


@inner
def vector(values: Triple) -> Quad:
    return quad(values[0], values[1], values[2], 0)


@inner
def total(lanes: Quad) -> Quad:
    pairs = lanes + swap_pairs(lanes)
    return pairs + swap_halves(pairs)


@inner
def pixel_means(samples: Block) -> Block:
    """Each quad's mean, in all of its lanes."""
    pairs = samples + _swap_all_pairs(samples)
    return (pairs + _swap_all_halves(pairs)) * 0.25


@inner
def dot(a: Quad, b: Quad) -> Quad:
    return total(a * b)


@inner
def cross(a: Quad, b: Quad) -> Quad:
    return _rolled(a * _rolled(b) - _rolled(a) * b)


@inner
def unit(way: Quad) -> Quad:
    return way / sqrt(dot(way, way) + 1e-30)


@inner
def saturated(lanes: Quad) -> Quad:
    """Brought within 0 and 1."""
    return minimum(maximum(lanes, 0), 1)


@inner
def mix(a: Quad, b: Quad, share: Quad) -> Quad:
    return a + (b - a) * share
