"""Film the animated character, with the source's sound."""

from pathlib import Path

from vidanimator.model.performance import Performance
from vidanimator.render.movie import render_movie
from vidanimator.render.settings import RenderSettings
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter,
    performance: Performance,
    settings: RenderSettings,
    source: Path | None,
    file: Path,
) -> None:
    render_movie(performance, file, settings, source, reporter)
