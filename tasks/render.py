"""Film the animated character, with the source's sound."""

from pathlib import Path

from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.render.movie import render_movie
from vidanimator.render.settings import RenderSettings
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter,
    character: Character,
    animation: Animation,
    settings: RenderSettings,
    source: Path | None,
    file: Path,
) -> None:
    render_movie(character.mesh, animation, file, settings, source, reporter)
