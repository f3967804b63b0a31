"""Measure the finished animation."""

from vidanimator.model.clip import Clip
from vidanimator.model.performance import Performance
from vidanimator.polish.quality import measure_quality
from vidanimator.reporting import Reporter


def run(reporter: Reporter, motion: Clip, performance: Performance) -> tuple[tuple[str, float], ...]:
    return tuple(measure_quality(motion, performance.performers[0]).items())
