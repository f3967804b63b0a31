"""Plant the feet, meet the floor and keep the arms out of the body."""

from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.model.motion import Motion
from vidanimator.polish.passes import polish_animation
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter, animation: Animation, motion: Motion, character: Character, feet: bool, floor: bool, arms: bool
) -> Animation:
    return polish_animation(animation, motion, character, feet=feet, floor=floor, arms=arms)
