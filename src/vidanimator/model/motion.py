"""A human's movement on the 22-joint skeleton."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from vidanimator.model.human.joints import HIP_SOCKETS, PARENTS
from vidanimator.model.kinematics import Positions, Turns, local_to_world


@dataclass(frozen=True)
class Motion:
    """Metres, Y up, with the floor at y = 0. With no rotation the human stands in a T-pose, facing +Z."""

    fps: float
    start: float  # seconds in the source file at which the first frame lies
    rest: Float[np.ndarray, "joints 3"]  # world positions in the T-pose, soles on the floor
    root: Float[np.ndarray, "frames 3"]  # world position of Hips
    rotations: Float[np.ndarray, "frames joints 4"]  # xyzw, each relative to its parent
    # What pose patches add to each joint's offset, in its parent's frame. Hips' row stays zero: `root` takes it.
    shifts: Float[np.ndarray, "frames joints 3"] | None = None
    # Travel that was taken out of `root` to keep the motion on the spot. A standing foot moves back by as much.
    treadmill: Float[np.ndarray, "frames 3"] | None = None
    # The floor's height under each foot, as found before any pose patch: a foot that a patch lifts stays lifted.
    ground: Float[np.ndarray, "frames 2"] | None = None
    loops: bool = False  # the last frame repeats the first one's pose
    # The rest come only from a video. How surely each foot stood still on the floor, from 0 to 1:
    contacts: Float[np.ndarray, "frames 2"] | None = None
    confidence: Float[np.ndarray, "frames joints"] | None = None  # from 0, a guess, to 1, plainly seen
    # Takes (a point's offset from Hips, 1) to (x, y, 1) times its depth; x and y run from 0 to 1 across the video.
    projection: Float[np.ndarray, "frames 3 4"] | None = None

    @property
    def frames(self) -> int:
        return len(self.root)

    @property
    def times(self) -> Float[np.ndarray, " frames"]:
        """Each frame's time in the source file."""
        return self.start + np.arange(self.frames) / self.fps

    @property
    def hip_height(self) -> float:
        """Metres from the floor to the hip sockets, standing."""
        return float(self.rest[HIP_SOCKETS, 1].mean())

    def translations(self) -> Positions:
        """Each joint's position in its parent's frame."""
        translations = np.tile(self.rest - self.rest[list(PARENTS)], (self.frames, 1, 1))
        translations[:, 0] = self.root
        return translations if self.shifts is None else translations + self.shifts

    def world(self) -> tuple[Turns, Positions]:
        """Each joint's world rotation and position."""
        return local_to_world(PARENTS, self.rotations, self.translations())
