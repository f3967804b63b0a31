"""Carries a posed character along the human's path."""

import numpy as np
from jaxtyping import Float

from vidanimator.model.clip import Clip
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.kinematics import Positions, Turns
from vidanimator.model.retargeting.alignment import travel_scale
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import standing_legs


def follow_path(anatomy: Anatomy, human: Clip, turns: Turns, positions: Positions) -> Positions:
    """The posed bones, moved as a whole along the human's path at the character's scale."""
    legs, path, hips = standing_legs(anatomy), hip_path(human), anatomy.skeleton.hips
    if legs:
        anchor = positions[:, [leg.joints[0] for leg in legs]].mean(axis=1)
    else:
        # A legless character rides on the point of the floor under its hips, and hops when the human does.
        anchor = positions[:, hips] - turns[:, hips, :, 1] * anatomy.heads[hips, 1]
        path[:, 1] = flight(human)
    moved = positions.copy()
    moved[:, anatomy.body] += (path * travel_scale(anatomy, legs, human.skeleton) - anchor)[:, None]
    return moved


def hip_path(human: Clip) -> Float[np.ndarray, "frames 3"]:
    """The point between the hip sockets."""
    skeleton, (turns, positions) = human.skeleton, human.from_rest()
    return positions[:, skeleton.hips] + turns[:, skeleton.hips] @ (
        skeleton.hip_sockets - skeleton.positions[skeleton.hips]
    )


def flight(human: Clip) -> Float[np.ndarray, " frames"]:
    """Metres from the floor to the lower foot."""
    return foot_contacts(human).clearance.min(axis=1)
