"""The 24 ways in which a mesh can lie along the axes."""

import numpy as np

CONVENTION = ("y", "z")  # up and forward: glTF's, to which the readers bring every format that states its axes
DIRECTIONS = dict(zip(("x", "y", "z", "-x", "-y", "-z"), np.concatenate([np.eye(3), -np.eye(3)]), strict=True))
# For each (up, forward), the rotation that stands such a mesh Y up and facing +Z.
ORIENTATIONS = {
    (up, forward): np.stack([np.cross(DIRECTIONS[up], DIRECTIONS[forward]), DIRECTIONS[up], DIRECTIONS[forward]])
    for up in DIRECTIONS
    for forward in DIRECTIONS
    if up[-1] != forward[-1]
}
