"""Cuts polygons into triangles: as a fan where that covers them, and by ear clipping where it does not."""

import mapbox_earcut
import numpy as np
from jaxtyping import Float, Int

from vidanimator.formats.mesh.pieces import check_indices, check_size


def triangulate(
    points: Float[np.ndarray, "vertices 3"], corners: Int[np.ndarray, " corners"], sizes: Int[np.ndarray, " polygons"]
) -> tuple[Int[np.ndarray, "faces 3"], Int[np.ndarray, " faces"]]:
    """Triangles as places in `corners`, which lists each polygon's vertices in turn, and the polygon of each."""
    check_size(int(np.maximum(sizes - 2, 0).sum()))
    check_indices(corners, len(points))
    starts = np.cumsum(sizes) - sizes
    triangles, owners = [np.zeros((0, 3), int)], [np.zeros(0, int)]
    for size in np.unique(sizes[sizes >= 3]):
        polygons = np.flatnonzero(sizes == size)
        fan = np.c_[np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)]
        if size > 3:
            rings = points[corners[starts[polygons, None] + np.arange(size)]]
            rings = rings - rings[:, :1]
            areas = np.cross(rings[:, 1:-1], rings[:, 2:])
            normals = areas.sum(axis=1)
            folded = (np.einsum("pti,pi->pt", areas, normals) < 0).any(axis=1) & np.isfinite(normals).all(axis=1)
            for polygon, ring, normal in zip(polygons[folded], rings[folded], normals[folded], strict=True):
                triangles.append(starts[polygon] + _cut_concave(ring, normal))
                owners.append(np.full(len(triangles[-1]), polygon))
            polygons = polygons[~folded]
        triangles.append((starts[polygons, None, None] + fan).reshape(-1, 3))
        owners.append(np.repeat(polygons, size - 2))
    return np.concatenate(triangles), np.concatenate(owners)


def _cut_concave(ring: np.ndarray, normal: np.ndarray) -> np.ndarray:
    flat = np.ascontiguousarray(np.delete(ring, np.argmax(np.abs(normal)), axis=1), float)
    cut = mapbox_earcut.triangulate_float64(flat, np.array([len(ring)], np.uint32)).reshape(-1, 3).astype(int)
    turned = np.cross(ring[cut[:, 1]] - ring[cut[:, 0]], ring[cut[:, 2]] - ring[cut[:, 0]]).sum(axis=0) @ normal < 0
    return cut[:, ::-1] if turned else cut
