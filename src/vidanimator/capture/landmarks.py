"""BlazePose's 33 landmarks through a clip."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float

FOCAL_LENGTH = 0.8  # of the frame's longer side: a phone's main camera

_PAIRS = (
    "ear",
    "mouth",
    "shoulder",
    "elbow",
    "wrist",
    "pinky",
    "index",
    "thumb",
    "hip",
    "knee",
    "ankle",
    "heel",
    "toe",
)
NAMES = (
    "nose",
    *(f"{side}_{name}" for side in ("left", "right") for name in ("eye_inner", "eye", "eye_outer")),
    *(f"{side}_{name}" for name in _PAIRS for side in ("left", "right")),
)
LANDMARK = {name: index for index, name in enumerate(NAMES)}
# Each landmark's twin on the other side of the body.
TWIN = np.array(
    [LANDMARK[name.replace("left", "right") if "left" in name else name.replace("right", "left")] for name in NAMES]
)


def both(*names: str) -> list[int]:
    """The left, then the right landmark of each name."""
    return [LANDMARK[f"{side}_{name}"] for name in names for side in ("left", "right")]


@dataclass(frozen=True)
class Landmarks:
    """One row for each frame that was looked at. Where nobody was found, the row is zero."""

    start: float  # seconds in the source file
    end: float
    width: int  # pixels
    height: int
    times: Float[np.ndarray, " frames"]
    found: Bool[np.ndarray, " frames"]
    image: Float[np.ndarray, "frames 33 2"]  # pixels from the top left corner
    world: Float[np.ndarray, "frames 33 3"]  # metres from the hips: right, up, and back along the line of sight
    visibility: Float[np.ndarray, "frames 33"]  # 0 to 1
    # +1 where the model saw the frame as it is, -1 where it saw the mirror image, 0 where the two are averaged.
    handedness: Float[np.ndarray, " frames"]
    # The turn (xyzw) from the camera's axes to fixed ones, and the log of the background's size. None: it stood still.
    camera: Float[np.ndarray, "frames 5"] | None = None
