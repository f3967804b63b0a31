"""Finds the nearest face at each of a pixel's samples.

Triangles stay in homogeneous coordinates (Olano and Greer, 1997). Their edge functions are then perspective-correct
barycentric weights, and clipping at the near plane is a test of each sample's depth.
"""

import numpy as np

from vidanimator.render.kernel import inner, kernel
from vidanimator.render.surface import MASK, OPAQUE, Surface, Triple, blend, look_up

NEAR = 0.01  # metres in front of the eye
SAMPLES = 8
# Positions within a pixel, one in each row and column of an 8 by 8 grid.
SAMPLE_X = (np.array([4, 3, 6, 2, 1, 0, 5, 7]) + 0.5) / SAMPLES
SAMPLE_Y = (np.array([2, 5, 4, 1, 6, 3, 7, 0]) + 0.5) / SAMPLES


@inner
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inner
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inner
def row_of(values: np.ndarray, row: int) -> Triple:
    return values[row, 0], values[row, 1], values[row, 2]


@inner
def edge_functions(projected: np.ndarray, corners: tuple[int, int, int]) -> tuple[Triple, Triple, Triple, float]:
    """Three lines whose values at (x, y, 1) are each corner's weight over depth, once divided by the determinant.

    The determinant is negative for a face seen from the front.
    """
    a, b, c = row_of(projected, corners[0]), row_of(projected, corners[1]), row_of(projected, corners[2])
    first = cross(b, c)
    return first, cross(c, a), cross(a, b), dot(a, first)


@kernel
def bound_faces(surface: Surface, projected: np.ndarray, width: int, height: int, boxes: np.ndarray) -> None:
    """Fill `boxes` with each face's (left, top, right, bottom) in pixels; all zero where it cannot be seen."""
    faces = surface.faces
    for face in range(len(faces)):
        corners = faces[face, 0], faces[face, 1], faces[face, 2]
        determinant = edge_functions(projected, corners)[3]
        if determinant == 0 or (
            determinant > 0 and not surface.materials[surface.face_materials[face]]["double_sided"]
        ):
            continue
        left, top, right, bottom, behind = float(width), float(height), -1.0, -1.0, 0
        for corner in corners:
            x, y, depth = row_of(projected, corner)
            if depth < NEAR:
                behind += 1
                left, top, right, bottom = 0.0, 0.0, float(width), float(height)
            else:
                left, top = min(left, x / depth), min(top, y / depth)
                right, bottom = max(right, x / depth), max(bottom, y / depth)
        if behind < 3 and left < width and top < height and right >= 0 and bottom >= 0:
            boxes[face, 0], boxes[face, 1] = max(left, 0.0), max(top, 0.0)
            boxes[face, 2], boxes[face, 3] = min(right + 1, width), min(bottom + 1, height)


@kernel
def cover_band(
    surface: Surface,
    projected: np.ndarray,
    boxes: np.ndarray,
    focal: float,
    left: int,
    top: int,
    owners: np.ndarray,
    nearness: np.ndarray,
) -> None:
    """Fill a band's (rows, columns, SAMPLES) buffers with the nearest face and 1 / its depth."""
    faces, bottom = surface.faces, top + len(owners)
    for face in range(len(faces)):
        if boxes[face, 3] <= top or boxes[face, 1] >= bottom:
            continue
        material = surface.materials[surface.face_materials[face]]
        corners = faces[face, 0], faces[face, 1], faces[face, 2]
        p, q, r, determinant = edge_functions(projected, corners)
        p = p[0] / determinant, p[1] / determinant, p[2] / determinant
        q = q[0] / determinant, q[1] / determinant, q[2] / determinant
        r = r[0] / determinant, r[1] / determinant, r[2] / determinant
        for y in range(max(boxes[face, 1], top), min(boxes[face, 3], bottom)):
            # The run of pixels in this row that no edge shuts out wholly.
            start, stop = float(boxes[face, 0]), float(boxes[face, 2])
            for edge in (p, q, r):
                best = edge[1] * y + edge[2] + max(edge[0], 0.0) + max(edge[1], 0.0)
                if edge[0] > 0:
                    start = max(start, min(-best / edge[0], stop))
                elif edge[0] < 0:
                    stop = min(stop, max(1 - best / edge[0], start))
            for x in range(int(start), int(stop)):
                opaque = SAMPLES
                if material["alpha_mode"] != OPAQUE:
                    centre = x + 0.5, y + 0.5, 1.0
                    a, b, c = max(dot(p, centre), 0.0), max(dot(q, centre), 0.0), max(dot(r, centre), 1e-12)
                    depth = 1 / (a + b + c)
                    opaque = _opaque_samples(surface, face, (a * depth, b * depth, c * depth), depth / focal)
                for sample in range(opaque):
                    place = x + SAMPLE_X[sample], y + SAMPLE_Y[sample], 1.0
                    a, b, c = dot(p, place), dot(q, place), dot(r, place)
                    near = a + b + c
                    if (min(a, b, c) >= 0) & (near > nearness[y - top, x - left, sample]) & (near < 1 / NEAR):
                        nearness[y - top, x - left, sample] = near
                        owners[y - top, x - left, sample] = face


@inner
def _opaque_samples(surface: Surface, face: int, at: Triple, pixel: float) -> int:
    """Transparency as coverage, which needs no sorting: how many of a pixel's samples the face fills."""
    material = surface.materials[surface.face_materials[face]]
    corners = surface.faces[face, 0], surface.faces[face, 1], surface.faces[face, 2]
    alpha = material["colour"][3] * blend(surface.colours, corners, at, 3)
    if material["colour_map"] >= 0:
        alpha *= look_up(surface, material["colour_map"], face, at, pixel)[3]
    if material["alpha_mode"] == MASK:
        return SAMPLES if alpha >= material["cutoff"] else 0
    return min(int(alpha * SAMPLES + 0.5), SAMPLES)
