"""What polish measures of a character at rest: even samples of its surface, and its limbs."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float, Int

from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import Leg, standing_legs
from vidanimator.model.roles import ARM, both_sides
from vidanimator.model.sampling import Surface, sample_surfaces
from vidanimator.polish.posed import Markers
from vidanimator.seed import SEED

SAMPLES = 1400
FEWEST_SAMPLES = 3  # a smaller piece of an arm is left as it is
HAND_START = 0.78  # of an arm's length, beyond which it counts as the hand
HAND_MARKERS = 32


@dataclass(frozen=True)
class Arm:
    side: int  # of the human arm that it follows: 0 for left, 1 for right
    bones: list[int]  # from the shoulder down
    joints: list[int]  # those of them that have a role
    collar: int | None
    anchor: int  # the bone of the trunk that it hangs from
    length: float  # metres from the shoulder to the fingertips
    hand: Markers


@dataclass(frozen=True)
class Body:
    anatomy: Anatomy
    surface: Surface
    samples: Markers  # the surface's points
    bones: Int[np.ndarray, " samples"]  # the strongest at each
    arms: list[Arm]
    legs: list[Leg]  # those that it stands on

    @staticmethod
    def of(anatomy: Anatomy) -> "Body":
        surface = sample_surfaces(anatomy.vertices, anatomy.faces, SAMPLES, np.random.default_rng(SEED))[0]
        corners = Markers.at_vertices(anatomy, surface.corners.ravel()).weights.reshape(SAMPLES, 3, -1)
        samples = Markers(surface.points, np.einsum("sc,scb->sb", surface.barycentric, corners))
        bones = anatomy.strongest[surface.corners[np.arange(SAMPLES), surface.barycentric.argmax(axis=1)]]
        arms = [
            _arm(anatomy, limb, samples[own])
            for limb in anatomy.limbs(ARM)
            if (own := np.isin(bones, limb)).sum() >= FEWEST_SAMPLES
            and ARM.issuperset(anatomy.parts[bone] for bone in limb)
        ]
        return Body(anatomy, surface, samples, bones, arms, standing_legs(anatomy))

    def on(self, *parts: str) -> Bool[np.ndarray, " samples"]:
        return np.array([part in parts for part in self.anatomy.parts])[self.bones]

    def carried_by(self, bone: int) -> Float[np.ndarray, "samples 3"]:
        return self.samples.points[np.isin(self.bones, self.anatomy.skeleton.carried_by(bone))]

    def lever(self, bone: int) -> float:
        """Metres that the surface which a bone carries moves for each radian, as a root mean square."""
        offsets = self.carried_by(bone) - self.anatomy.heads[bone]
        return float(np.sqrt(np.sum(offsets**2) / max(len(offsets), 1)))


def _arm(anatomy: Anatomy, bones: list[int], samples: Markers) -> Arm:
    # Even samples miss the fingertips, which the outline has.
    both = Markers.outline(anatomy, bones) + samples
    distances = np.linalg.norm(both.points - anatomy.heads[bones[0]], axis=1)
    hand = both[distances >= HAND_START * distances.max()]
    host = int(anatomy.leaders[anatomy.hosts[bones[0]]])
    collared = anatomy.parts[host] in both_sides("Shoulder")
    return Arm(
        int(str(anatomy.parts[bones[0]]).startswith("Right")),
        bones,
        anatomy.driven(bones),
        host if collared else None,
        anatomy.hosts[host] if collared else host,
        float(distances.max()),
        hand[_spread(hand.points, HAND_MARKERS)],
    )


def _spread(points: Float[np.ndarray, "points 3"], count: int) -> Int[np.ndarray, " chosen"]:
    """Each point that is chosen is the furthest from those before it."""
    chosen, gaps = [], np.linalg.norm(points - points.mean(axis=0), axis=1)
    for _ in range(min(count, len(points))):
        chosen.append(gaps.argmax())
        gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return np.array(chosen)
