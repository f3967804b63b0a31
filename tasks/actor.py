"""Make bones and a skin from the edited weights."""

from vidanimator.model.actor import Actor
from vidanimator.model.character import Character
from vidanimator.model.rig import Rig
from vidanimator.reporting import Reporter
from vidanimator.rigging.skinning import build_actor


def run(reporter: Reporter, character: Character, rig: Rig) -> Actor:
    return build_actor(character, rig)
