"""Measure the finished animation."""

from vidanimator.body.motion import Motion
from vidanimator.character.animation import Animation
from vidanimator.character.upright import Character
from vidanimator.reporting import Reporter
from vidanimator.transfer.quality import measure_quality


def run(
    reporter: Reporter, animation: Animation, motion: Motion, character: Character
) -> tuple[tuple[str, float], ...]:
    return tuple(measure_quality(animation, motion, character).items())
