"""The character's soft shadow on the floor."""

import cv2
import numpy as np

from vidanimator.render.raster.kernel import kernel
from vidanimator.render.raster.lanes import block, floats, integers, load4, maximum, minimum, mix, quad, shuffle, store
from vidanimator.render.raster.shadows import NOTHING, Caster, FloorMap
from vidanimator.render.raster.vectors import Triple

# Lengths are in character sizes.
FLOOR_TEXEL = 1 / 72
# A shadow softens and pales as its caster leaves the floor: (height, blur, darkness).
CAST_LAYERS = ((0.0, 0.012, 0.8), (0.25, 0.025, 0.62), (1.0, 0.06, 0.42))
CONTACT_LAYERS = ((0.0, 0.016, 1.0), (0.07, 0.05, 0.5), (0.7, 0.11, 0.15))
BLUR_REACH = 3  # standard deviations

_firsts, _seconds = shuffle(0, 4, 8, 12), shuffle(1, 5, 9, 13)


def floor_shadow(caster: Caster, size: float) -> FloorMap:
    """How dark the floor is, from 0 to 1: the key light's shadow, and the sky that the character hides."""
    cast = caster.grid(FLOOR_TEXEL * size, BLUR_REACH * CONTACT_LAYERS[-1][1] * size)
    lit = np.ones_like(cast.values)
    for grid, layers in (cast, CAST_LAYERS), (cast._replace(lean_x=0.0, lean_z=0.0), CONTACT_LAYERS):
        heights = caster.lowest(grid)
        covered = heights < NOTHING
        heights, dark, mask = heights[covered] / size, np.zeros_like(lit), np.zeros_like(lit)
        for (_, blur, darkness), shares in zip(layers, np.eye(len(layers)), strict=True):
            mask[covered] = darkness * np.interp(heights, [layer[0] for layer in layers], shares)
            deviation = blur * size / grid.texel
            side = 2 * round(BLUR_REACH * deviation) + 1
            dark += cv2.GaussianBlur(mask, (side, side), deviation, borderType=cv2.BORDER_CONSTANT)
        lit *= 1 - np.minimum(dark, 1)
    return cast._replace(values=1 - lit)


@kernel
def darken_band(shadow: FloorMap, rays: np.ndarray, eye: Triple, top: int, dark: np.ndarray) -> None:
    """Fill `dark` with the floor's shadow where each pixel's ray meets the floor."""
    values, width = shadow.values, dark.shape[1]
    rows, columns = values.shape[0] - 1, values.shape[1] - 4
    for offset in range(0, dark.size, 4):
        store(dark, offset, floats(0))
    for row in range(len(dark) if eye[1] > 0 else 0):
        # Along a row of pixels, the map's coordinates times the ray's fall change evenly.
        y, reach = top + row + 0.5, eye[1] / shadow.texel
        east, south = (eye[0] - shadow.x) / shadow.texel, (eye[2] - shadow.z) / shadow.texel
        w0, dw = -(rays[1, 0] * 0.5 + rays[1, 1] * y + rays[1, 2]), -rays[1, 0]
        u0, du = east * w0 + reach * (rays[0, 0] * 0.5 + rays[0, 1] * y + rays[0, 2]), east * dw + reach * rays[0, 0]
        v0, dv = south * w0 + reach * (rays[2, 0] * 0.5 + rays[2, 1] * y + rays[2, 2]), south * dw + reach * rays[2, 0]
        start, stop = 0.0, float(width)
        for origin, step in (
            (u0, du),
            (v0, dv),
            (columns * w0 - u0, columns * dw - du),
            (rows * w0 - v0, rows * dw - dv),
        ):
            edge = -origin / (step if abs(step) > 1e-12 else 1e-12)
            start, stop = (max(start, edge), stop) if step >= -1e-12 else (start, min(stop, edge + 1))
        for first in range(int(min(start, width)) & ~3, int(max(stop, 0.0)), 4):
            x = quad(0, 1, 2, 3) + first
            far = 1 / maximum(w0 + x * dw, 1e-12)
            # The map's rim is bright, so a ray that just misses the map may take its value from there.
            u = minimum(maximum((u0 + x * du) * far, 0), columns)
            v = minimum(maximum((v0 + x * dv) * far, 0), rows - 0.001)
            left, upper = integers(u), integers(v)
            at, across = upper * values.shape[1] + left, u - floats(left)
            near = block(load4(values, at[0]), load4(values, at[1]), load4(values, at[2]), load4(values, at[3]))
            at += values.shape[1]
            beyond = block(load4(values, at[0]), load4(values, at[1]), load4(values, at[2]), load4(values, at[3]))
            lines = mix(_firsts(near), _seconds(near), across), mix(_firsts(beyond), _seconds(beyond), across)
            store(dark, row * width + first, mix(lines[0], lines[1], v - floats(upper)))
