"""Measure the finished animation."""

from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.model.motion import Motion
from vidanimator.polish.quality import measure_quality
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter, animation: Animation, motion: Motion, character: Character
) -> tuple[tuple[str, float], ...]:
    return tuple(measure_quality(animation, motion, character).items())
