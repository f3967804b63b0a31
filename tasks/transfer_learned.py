"""Move the character as the human moves, with the paper's network."""

from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter
from vidanimator.rigging.automatic import rig_mesh
from vidanimator.transfer.learned import transfer_learned


def run(reporter: Reporter, motion: Clip, actor: Actor, device: str) -> Clip:
    return transfer_learned(motion, actor, rig_mesh, device=device)
