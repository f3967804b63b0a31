"""Move the character as the human moves, with the paper's network."""

from vidanimator.body.motion import Motion
from vidanimator.character.animation import Animation
from vidanimator.character.rig import Rig
from vidanimator.character.upright import Character
from vidanimator.reporting import Reporter
from vidanimator.transfer.learned import transfer_learned


def run(reporter: Reporter, motion: Motion, character: Character, rig: Rig, device: str) -> Animation:
    return transfer_learned(motion, character, rig, device=device)
