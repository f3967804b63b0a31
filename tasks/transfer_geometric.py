"""Move the character as the human moves, with the geometric solver."""

from vidanimator.body.motion import Motion
from vidanimator.character.animation import Animation
from vidanimator.character.rig import Rig
from vidanimator.character.upright import Character
from vidanimator.reporting import Reporter
from vidanimator.transfer.geometric import transfer_motion


def run(reporter: Reporter, motion: Motion, character: Character, rig: Rig) -> Animation:
    return transfer_motion(motion, character, rig)
