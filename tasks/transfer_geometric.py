"""Move the character as the human moves, with the geometric solver."""

from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter
from vidanimator.transfer.geometric import transfer_motion


def run(reporter: Reporter, motion: Clip, actor: Actor) -> Clip:
    return transfer_motion(motion, actor)
