"""Splits the pixels that the character, or a user's own set, covers into a fragment for each surface."""

import numpy as np

from vidanimator.render.raster.coverage import SAMPLE_X, SAMPLE_Y, SAMPLES, Band
from vidanimator.render.raster.kernel import kernel
from vidanimator.render.raster.lanes import bits, floats, load4, maximum, quad, store, total, where
from vidanimator.render.raster.triangles import FIRST, Triangles, plane_at
from vidanimator.render.raster.unlit import Paint

# For each set of a pixel's samples, given as bits: its first member, its middle, and its share of the pixel.
_MEMBERS = np.arange(2**SAMPLES)[:, None] >> np.arange(SAMPLES) & 1
_LEADERS, _SHARES = _MEMBERS.argmax(axis=1), _MEMBERS.mean(axis=1)
_MIDDLE_X, _MIDDLE_Y = (_MEMBERS @ each / _MEMBERS.sum(axis=1).clip(min=1) for each in (SAMPLE_X, SAMPLE_Y))


@kernel
def list_fragments(
    faces: np.ndarray, triangles: Triangles, paint: Paint, band: Band, pixels: np.ndarray, fragments: np.ndarray
) -> int:
    """Fill FRAGMENT records for the lit samples of some pixels, and give their count. `faces` are `Surface.faces`.

    Faces that share a vertex and a material are one surface: their shading joins, so one can stand for the others.
    """
    count, columns = 0, np.uint32(band.owners.shape[1])
    for pixel in pixels:
        owners = load4(band.owners, SAMPLES * pixel)
        is_lit = (owners >= FIRST) & (owners < paint.lit)
        waiting, row = bits(is_lit), np.uint32(pixel) // columns
        while waiting:
            owner = owners[_LEADERS[np.uint64(waiting)]]
            members = bits(owners == owner)
            if members != waiting:
                own, others = load4(faces, 4 * triangles.faces[np.uint32(owner)]), where(is_lit, owners, owner)
                for sample in range(SAMPLES):
                    other = load4(faces, 4 * triangles.faces[np.uint32(others[sample])])
                    touches = bits((other == own[0]) | (other == own[1]) | (other == own[2])) & 0b111 != 0
                    members |= (touches & (other[3] == own[3])) << sample
            chosen, waiting = np.uint64(members & waiting), waiting & ~members
            x, y = pixel - row * columns + _MIDDLE_X[chosen], band.top + row + _MIDDLE_Y[chosen]
            weights = floats(plane_at(triangles.edges, owner, x, y))
            inside, fragment = maximum(weights, 1e-20) * quad(1, 1, 1, 0), fragments[np.uint64(count)]
            store(fragment["at"], 0, inside / total(inside))
            fragment["depth"], fragment["share"] = 1 / max(weights[3], 1e-9), _SHARES[chosen]
            fragment["face"], fragment["grounded"] = triangles.faces[np.uint32(owner)], paint.grounded[np.uint32(owner)]
            fragment["pixel"] = pixel
            count += 1
    return count
