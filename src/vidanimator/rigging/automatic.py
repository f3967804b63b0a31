"""Rigging in one call, for the meshes that other stages rig: a source's rest pose, and the neutral human."""

from vidanimator.model.character import Character
from vidanimator.model.mesh import Mesh
from vidanimator.model.rig import Rig
from vidanimator.rigging.orientation import settle_axes
from vidanimator.rigging.predict import predict_rig
from vidanimator.rigging.upright import stand_upright


def rig_mesh(mesh: Mesh, up: str, forward: str) -> tuple[Character, Rig]:
    """Either axis may be `auto`."""
    character = stand_upright(mesh, *settle_axes(mesh, up, forward))
    return character, predict_rig(character)
