"""A batch of fragments on its way through shading: a quad for each fragment, in each of these slots of one array.

Shading is a series of short loops over a batch, because the processor overlaps the turns of a short loop but not those
of a long one. A loop that looks nothing up takes four fragments at a time.
"""

import numpy as np

BATCH = 128  # fragments, whose slots fit in the processor's first cache
_OFFSETS = range(0, 13 * 4 * BATCH, 4 * BATCH)  # one for each name below
(
    POINT,
    NORMAL,
    FLAT,  # the face's own normal
    VIEW,  # towards the eye
    STRETCH,  # how much more of the face a pixel takes in for seeing it aslant
    KEY,  # the share of the key light that arrives
    OPEN,  # and that of the ambient light
    COLOUR,  # the material's, and in the end the fragment's
    GLOW,
    FINISH,  # roughness, metal, the occlusion map's value, and how it is lit
    BUMPED,  # the normal, after any normal map
    MATTE,  # the ambient light on a matte surface
    GLOSS,  # and in a mirror
) = _OFFSETS
UNLIT, MTOON, PHYSICAL = range(3)  # the ways in which it is lit

# What goes in: the part of a pixel that one surface covers.
FRAGMENT = np.dtype(
    [
        ("at", "f4", 4),  # barycentric
        ("depth", "f4"),
        ("share", "f4"),  # of the pixel
        ("grounded", "f4"),  # 1 if it gets the floor's softer shadow, else 0
        ("face", "i4"),
        ("pixel", "i4"),  # in its band
    ]
)


def empty_batch() -> np.ndarray:
    return np.zeros(_OFFSETS.stop, np.float32)
