"""Move the character as the human moves, with the paper's network."""

from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.model.motion import Motion
from vidanimator.model.rig import Rig
from vidanimator.reporting import Reporter
from vidanimator.transfer.learned import transfer_learned


def run(reporter: Reporter, motion: Motion, character: Character, rig: Rig, device: str) -> Animation:
    return transfer_learned(motion, character, rig, device=device)
