"""Move the character as the human moves, with the geometric solver."""

from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.model.motion import Motion
from vidanimator.model.rig import Rig
from vidanimator.reporting import Reporter
from vidanimator.transfer.geometric import transfer_motion


def run(reporter: Reporter, motion: Motion, character: Character, rig: Rig) -> Animation:
    return transfer_motion(motion, character, rig)
