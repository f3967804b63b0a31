"""The floor and the glow behind the character, worked out for each pixel's ray."""

import numpy as np

from vidanimator.render.camera import Camera
from vidanimator.render.kernel import inner, kernel
from vidanimator.render.scene import Scene, linear
from vidanimator.render.shading import LEVELS, TO_SRGB
from vidanimator.render.shadows import FloorMap


def paint_backdrop(scene: Scene, camera: Camera, size: float, shadow: FloorMap, width: int, height: int) -> np.ndarray:
    """An sRGB picture of the empty scene with the character's shadow."""
    floor = scene.floor
    palette = np.array([linear(colour) for colour in (*scene.backdrop, *floor.tiles, floor.shadow)], np.float32)
    rays = np.linalg.inv(camera.projection(width, height))
    eye, focus = np.array(camera.eye, float), np.array(camera.target, float)
    image = np.empty((height, width, 3), np.uint8)
    _paint(image, rays, eye, focus, palette, floor.tile_size * size, floor.reach * size, shadow, np.empty((4, width)))
    return image


@inner
def _stripes(position: float, blur: float) -> float:
    """A square wave between -1 and 1 with stripes 1 wide, whose edges take `blur` to pass."""
    triangle = abs(position - 2 * np.floor(position / 2 + 0.25) - 0.5)
    return min(max((1 - 2 * triangle) / blur, -1.0), 1.0)


@kernel
def _paint(
    image: np.ndarray,
    rays: np.ndarray,
    eye: np.ndarray,
    focus: np.ndarray,
    palette: np.ndarray,
    tile: float,
    reach: float,
    shadow: FloorMap,
    scratch: np.ndarray,
) -> None:
    height, width = image.shape[:2]
    dark, shown, chequer, edge, darkness = shadow.values, scratch[0], scratch[1], scratch[2], scratch[3]
    for row in range(height):
        # The camera never rolls, so a row of pixels meets the floor along a line, at even steps.
        y = row + 0.5
        fall = rays[1, 1] * y + rays[1, 2]
        depth = -eye[1] / min(fall, -1e-6)
        seen = 1.0 if fall < 0 < eye[1] else 0.0
        ray_x, ray_z = rays[0, 0] * 0.5 + rays[0, 1] * y + rays[0, 2], rays[2, 0] * 0.5 + rays[2, 1] * y + rays[2, 2]
        x0, z0, dx, dz = eye[0] + depth * ray_x, eye[2] + depth * ray_z, depth * rays[0, 0], depth * rays[2, 0]
        stretch = -rays[1, 1] / min(fall, -1e-6)
        down_x, down_z = depth * (rays[0, 1] + stretch * ray_x), depth * (rays[2, 1] + stretch * ray_z)
        centre_x, centre_z, rise = focus[0], focus[2], (2 * y / height - 1) ** 2
        for column in range(width):
            x, z = x0 + column * dx, z0 + column * dz
            far = ((x - centre_x) ** 2 + (z - centre_z) ** 2) / reach**2
            shown[column] = seen / (1 + 0.5 * far + 0.5 * far * far)
            blur_x = (abs(dx) + abs(down_x + column * stretch * dx)) / tile
            blur_z = (abs(dz) + abs(down_z + column * stretch * dz)) / tile
            chequer[column] = 0.5 + 0.5 * _stripes(x / tile, blur_x) * _stripes(z / tile, blur_z)
            away = 0.65 * (2 * column / width - 1) ** 2 + 0.35 * rise
            edge[column] = away * (2 - away)
            darkness[column] = 0.0
        for column in range(width if seen else 0):
            u, v = (x0 + column * dx - shadow.x) / shadow.texel, (z0 + column * dz - shadow.z) / shadow.texel
            if 0 <= u < dark.shape[1] - 1 and 0 <= v < dark.shape[0] - 1:
                i, j = int(v), int(u)
                near = dark[i, j] + (dark[i, j + 1] - dark[i, j]) * (u - j)
                beyond = dark[i + 1, j] + (dark[i + 1, j + 1] - dark[i + 1, j]) * (u - j)
                darkness[column] = near + (beyond - near) * (v - i)
        for channel in range(3):
            middle, corner, light = palette[0, channel], palette[1, channel], palette[2, channel]
            other, dimming = palette[3, channel], 1 - palette[4, channel]
            for column in range(width):
                air = middle + (corner - middle) * edge[column]
                ground = light + (other - light) * chequer[column]
                value = (air + (ground - air) * shown[column]) * (1 - dimming * darkness[column])
                image[row, column, channel] = TO_SRGB[np.uint16(value * LEVELS + 0.5)]
