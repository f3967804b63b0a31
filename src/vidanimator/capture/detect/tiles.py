"""The compiled loops with which `background` aligns a frame: each tile's flow, and the tiles' vote."""

import numpy as np

from vidanimator.model.compiling import compiled

TILE = 12  # pixels


@compiled(fastmath=True)
def compare_tiles(
    grey: np.ndarray, key: np.ndarray, gradients: np.ndarray, homography: np.ndarray, clear: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How `grey`, as the key frame's camera would see it, differs from `key` in each `clear` tile.

    Gives the difference summed against the key's gradients, its squared spread, and whether all of the tile is in view.
    """
    height, width = grey.shape
    pulls, spreads, usable = np.zeros((len(clear), 2)), np.zeros(len(clear)), clear.copy()
    for tile in np.flatnonzero(clear):
        top, left = tile // (width // TILE) * TILE, tile % (width // TILE) * TILE
        total = squares = pull_x = pull_y = 0.0
        for pixel in range(TILE * TILE):
            row, column = top + pixel // TILE, left + pixel % TILE
            u, v = column + 0.5, row + 0.5
            shrink = 1 / (homography[2, 0] * u + homography[2, 1] * v + homography[2, 2])
            x = (homography[0, 0] * u + homography[0, 1] * v + homography[0, 2]) * shrink
            y = (homography[1, 0] * u + homography[1, 1] * v + homography[1, 2]) * shrink
            if not (0 <= x < width and 0 <= y < height):
                usable[tile] = False
                break
            x, y = max(x - 0.5, 0.0), max(y - 0.5, 0.0)
            x0, y0 = np.uint32(x), np.uint32(y)
            x1, y1 = np.uint32(min(x + 1, width - 1)), np.uint32(min(y + 1, height - 1))
            upper = grey[y0, x0] + (x - x0) * (grey[y0, x1] - grey[y0, x0])
            lower = grey[y1, x0] + (x - x0) * (grey[y1, x1] - grey[y1, x0])
            change = upper + (y - y0) * (lower - upper) - key[row, column]
            total, squares = total + change, squares + change * change
            pull_x, pull_y = pull_x + gradients[tile, 0, pixel] * change, pull_y + gradients[tile, 1, pixel] * change
        pulls[tile, 0], pulls[tile, 1], spreads[tile] = pull_x, pull_y, squares - total * total / TILE**2
    return pulls, spreads, usable


@compiled(fastmath=True)
def tally_votes(
    flow: np.ndarray, slopes: np.ndarray, firmness: np.ndarray, usable: np.ndarray, step: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The normal equations of the warp that explains `flow`, with each tile weighted by how well `step` does so.

    Gives their matrix, their right side, and those weights.
    """
    normal, right, weights = np.zeros((4, 4)), np.zeros(4), np.zeros(len(flow))
    for tile in np.flatnonzero(usable):
        x, y = flow[tile, 0], flow[tile, 1]
        for i in range(4):
            x, y = x - slopes[tile, 0, i] * step[i], y - slopes[tile, 1, i] * step[i]
        xx, xy, yy = firmness[tile, 0, 0], firmness[tile, 0, 1], firmness[tile, 1, 1]
        weights[tile] = 1 / (1 + (xx * x * x + 2 * xy * x * y + yy * y * y) / tolerance**2) ** 2
        for i in range(4):
            pull_x = weights[tile] * (slopes[tile, 0, i] * xx + slopes[tile, 1, i] * xy)
            pull_y = weights[tile] * (slopes[tile, 0, i] * xy + slopes[tile, 1, i] * yy)
            right[i] += pull_x * flow[tile, 0] + pull_y * flow[tile, 1]
            for j in range(4):
                normal[i, j] += pull_x * slopes[tile, 0, j] + pull_y * slopes[tile, 1, j]
    return normal, right, weights
