"""Any tree of joints, and its rest pose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from vidanimator.model.kinematics import local_to_world


@dataclass(frozen=True)
class Skeleton:
    """Metres, Y up. At rest the body faces +Z and stands on y = 0."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for the root, which is first; a parent comes before its children
    # The human joint that drives each, such as "LeftArm". Several may share one. With None, it moves with its host.
    roles: tuple[str | None, ...]
    rotations: Float[np.ndarray, "joints 4"]  # at rest: xyzw, each relative to its parent
    translations: Float[np.ndarray, "joints 3"]  # at rest: each joint's position in its parent's frame
    # The joint that each one is fixed to, where that is not always its parent: a humanoid keeps the standard
    # hierarchy even when an edit has hung a part from another.
    hosts: tuple[int, ...] | None = None
    springs: tuple[int, ...] = ()  # the joints, with no role, that lag and swing: those of a tail, an ear or a leaf

    def __post_init__(self) -> None:
        count = len(self.names)
        if {len(self.parents), len(self.roles), len(self.rotations), len(self.translations)} != {count}:
            raise ValueError(f"A skeleton with {count} names needs as many parents, roles, rotations and translations.")
        if self.parents[0] != -1 or not all(0 <= parent < joint for joint, parent in enumerate(self.parents[1:], 1)):
            raise ValueError("A skeleton's first joint must be its only root, and each parent precede its children.")

    @staticmethod
    def from_positions(
        names: Sequence[str],
        parents: Sequence[int],
        roles: Sequence[str | None],
        positions: Float[np.ndarray, "joints 3"],
        hosts: tuple[int, ...] | None = None,
    ) -> "Skeleton":
        """The skeleton that rests at these world positions, with the world's axes at every joint."""
        offsets = positions - np.vstack([positions, np.zeros(3)])[list(parents)]
        unturned = np.tile([0.0, 0, 0, 1], (len(names), 1))
        return Skeleton(tuple(names), tuple(parents), tuple(roles), unturned, offsets, hosts)

    def world(self) -> tuple[Float[np.ndarray, "joints 3 3"], Float[np.ndarray, "joints 3"]]:
        """Each joint's world rotation and position at rest."""
        turns, positions = local_to_world(self.parents, self.rotations[None], self.translations[None])
        return turns[0], positions[0]

    @property
    def positions(self) -> Float[np.ndarray, "joints 3"]:
        """Each joint's world position at rest."""
        return self.world()[1]

    def index(self, role: str) -> int:
        """The joint that has `role`. Among several, it is the one of that name, or else the first."""
        joints = [joint for joint, own in enumerate(self.roles) if own == role]
        if not joints:
            raise ValueError(f"No joint of this skeleton has the role {role}.")
        return min(joints, key=lambda joint: self.names[joint] != role)

    @property
    def hips(self) -> int:
        """The joint that carries the body about. Joints above it stay where they are."""
        return self.index("Hips") if "Hips" in self.roles else 0

    @property
    def hip_sockets(self) -> Float[np.ndarray, "3"]:
        """The point between a biped's hip sockets, at rest. Skeletons differ in where they put Hips itself."""
        return self.positions[[self.index("LeftUpLeg"), self.index("RightUpLeg")]].mean(axis=0)

    @property
    def hip_height(self) -> float:
        """Metres from the floor to a biped's hip sockets, at rest."""
        return float(self.hip_sockets[1])

    def carried_by(self, joint: int) -> list[int]:
        """The joint and all that hang from it, each after its host."""
        hosts, carried = self.hosts or self.parents, [joint]
        for above in carried:
            carried.extend(below for below, host in enumerate(hosts) if host == above)
        return carried
