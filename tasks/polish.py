"""Plant the feet, meet the floor and keep the arms out of the body."""

from vidanimator.body.motion import Motion
from vidanimator.character.animation import Animation
from vidanimator.character.upright import Character
from vidanimator.reporting import Reporter
from vidanimator.transfer.polish import polish_animation


def run(
    reporter: Reporter, animation: Animation, motion: Motion, character: Character, feet: bool, floor: bool, arms: bool
) -> Animation:
    return polish_animation(animation, motion, character, feet=feet, floor=floor, arms=arms)
