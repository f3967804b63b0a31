"""An animal on four legs or more, which walks when the human walks."""

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.model.kinematics import Turns, headings, lessen_tilt
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import Leg
from vidanimator.model.roles import LEG, NECK_AND_HEAD, TRUNK
from vidanimator.transfer.gestures import eased
from vidanimator.transfer.settings import TransferSettings

TURN_EASE = 0.2  # seconds: a human's hips swivel with each step, which would wag the whole of a long body
_FLIP = np.diag([-1.0, 1.0, 1.0])


def on_all_fours(anatomy: Anatomy, legs: list[Leg], turns: Turns, fps: float, settings: TransferSettings) -> Turns:
    """An animal's trunk stays nearly level, and its legs under it."""
    turns = turns.copy()
    facing = facing_of(anatomy, turns).as_matrix()
    for leg in legs:
        # A leg that follows the human's opposite one is mirrored, or a step outward would cross it under the body.
        if side_of(anatomy, leg) != leg.side:
            mirror = facing @ _FLIP @ facing.swapaxes(1, 2)
            turns[:, leg.bones] = mirror[:, None] @ turns[:, leg.bones] @ _FLIP
    for bone, role in enumerate(anatomy.skeleton.roles):
        if role in TRUNK | NECK_AND_HEAD | LEG:
            turns[:, bone] = lessen_tilt(turns[:, bone], settings.trunk_tilt if role in TRUNK else settings.limb_tilt)
        if role in TRUNK:
            heading = headings(turns[:, bone])
            steadying = Rotation.from_euler("y", (eased(heading, TURN_EASE, fps) - heading)[:, None])
            turns[:, bone] = steadying.as_matrix() @ turns[:, bone]
    return turns


def side_of(anatomy: Anatomy, leg: Leg) -> int:
    """The side of the body that it stands on: 0 for left, 1 for right."""
    return int(anatomy.heads[leg.joints[-1], 0] < anatomy.heads[anatomy.skeleton.hips, 0])


def facing_of(anatomy: Anatomy, turns: Turns) -> Rotation:
    return Rotation.from_euler("y", headings(turns[:, anatomy.skeleton.hips])[:, None])
