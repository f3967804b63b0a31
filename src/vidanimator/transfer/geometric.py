"""The default transfer: each bone turns as its human part does, about its contact with its host."""

import numpy as np
from scipy.spatial.transform import Rotation

from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.model.kinematics import Turns, headings, lessen_tilt
from vidanimator.model.retargeting.alignment import HIP_SHARE, chain_bones, rest_swings
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import Leg, standing_legs
from vidanimator.model.roles import LEG, NECK_AND_HEAD, TRUNK
from vidanimator.transfer.settings import TransferSettings
from vidanimator.transfer.travel import flight, follow_path, hip_path

DEEPEST_CROUCH = 0.6  # of the hips' height
_FLIP = np.diag([-1.0, 1.0, 1.0])


def transfer_motion(human: Clip, actor: Actor, settings: TransferSettings = TransferSettings()) -> Clip:
    """The human's movement on the actor's skeleton. A joint whose role the human lacks moves with its host."""
    anatomy, source = Anatomy.of(actor), human.skeleton
    legs, hips = standing_legs(anatomy), actor.skeleton.hips
    drivers = {
        bone: source.index(role) for bone, role in enumerate(actor.skeleton.roles) if role and role in source.roles
    }
    turns = np.tile(np.eye(3), (human.frames, len(anatomy.parts), 1, 1))
    turns[:, list(drivers)] = human.from_rest()[0][:, list(drivers.values())]
    if len(legs) > 2:
        turns = _on_all_fours(anatomy, legs, turns, settings)
    elif not legs:
        turns[:, hips] = lessen_tilt(turns[:, hips], settings.base_tilt)
    turns = turns @ rest_swings(anatomy, legs, source)
    for bone in anatomy.body[1:]:
        if bone not in drivers:
            turns[:, bone] = turns[:, anatomy.hosts[bone]]

    positions = chain_bones(anatomy, turns, None if legs else _squashed(anatomy, human, settings.squash))
    positions = follow_path(anatomy, human, turns, positions)
    shifts = np.einsum("fjab,fjb->fja", human.world()[0][:, list(source.parents)], human.shifts())
    shifts *= anatomy.height * HIP_SHARE / source.hip_height
    for bone, driver in drivers.items():
        positions[:, actor.skeleton.carried_by(bone)] += shifts[:, driver, None]
    return anatomy.clip(human, turns, positions)


def _squashed(anatomy: Anatomy, human: Clip, squash: float) -> np.ndarray:
    """Each bone's share of its length in each frame, for a character that has only its spine to crouch with."""
    crouch = 1 - (hip_path(human)[:, 1] - flight(human)) / human.skeleton.hip_height
    spine = [role in TRUNK or role == "Neck" for role in anatomy.skeleton.roles]
    return 1 - np.outer(squash * np.clip(crouch, 0, DEEPEST_CROUCH), spine)


def _on_all_fours(anatomy: Anatomy, legs: list[Leg], turns: Turns, settings: TransferSettings) -> Turns:
    """An animal's trunk stays nearly level, and its legs under it."""
    turns, hips = turns.copy(), anatomy.skeleton.hips
    facing = Rotation.from_euler("y", headings(turns[:, hips])[:, None]).as_matrix()
    for leg in legs:
        # A leg that follows the human's opposite one is mirrored, or a step outward would cross it under the body.
        if (anatomy.heads[leg.joints[-1], 0] < anatomy.heads[hips, 0]) != (leg.side == 1):
            mirror = facing @ _FLIP @ facing.swapaxes(1, 2)
            turns[:, leg.bones] = mirror[:, None] @ turns[:, leg.bones] @ _FLIP
    for bone, role in enumerate(anatomy.skeleton.roles):
        if role in TRUNK | NECK_AND_HEAD | LEG:
            turns[:, bone] = lessen_tilt(turns[:, bone], settings.trunk_tilt if role in TRUNK else settings.limb_tilt)
    return turns
