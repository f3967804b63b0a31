"""What shading needs to know of one picture."""

from typing import NamedTuple

import numpy as np

from vidanimator.render.raster.shadows import FloorMap
from vidanimator.render.raster.vectors import Triple
from vidanimator.render.shading.occlusion import Density


class Frame(NamedTuple):
    points: np.ndarray  # (vertices, 4), as are the normals
    normals: np.ndarray
    eye: Triple
    focal: float  # pixels across a metre that is one character size away
    towards: Triple  # the key light
    key: Triple  # its linear colour
    environment: np.ndarray
    shadow: FloorMap
    fine: Density
    coarse: Density
    toon: bool
