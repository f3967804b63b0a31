"""Vector algebra on quads and blocks. A vector's last lane is 0, and a number that comes of vectors fills all four."""

from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import Quad, quad, sqrt, swizzle, total

Triple = tuple[float, float, float]

_rolled = swizzle(1, 2, 0, 3)


@inner
def vector(values: Triple) -> Quad:
    return quad(values[0], values[1], values[2], 0)


@inner
def dot(a: Quad, b: Quad) -> Quad:
    return total(a * b)


@inner
def cross(a: Quad, b: Quad) -> Quad:
    return _rolled(a * _rolled(b) - _rolled(a) * b)


@inner
def unit(way: Quad) -> Quad:
    return way / sqrt(total(way * way) + 1e-30)
