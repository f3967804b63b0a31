"""Draw videos and pictures."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from vidanimator.engine.task import TaskContext, cached_task

if TYPE_CHECKING:
    from vidanimator.capture.people import People
    from vidanimator.conf.schema.video import VideoConfig
    from vidanimator.engine.artifact import Artifact
    from vidanimator.model.clip import Clip
    from vidanimator.model.performance import Performance
    from vidanimator.render.settings import RenderSettings, SceneSettings


@cached_task
def render(
    context: TaskContext, performance: Artifact[Performance], settings: RenderSettings, source: Path | None, name: str
) -> None:
    """Film the performance, with the source's sound."""
    from vidanimator.render.movie import render_movie

    render_movie(performance.load(), context.folder / name, settings, source, context)


@cached_task
def render_overlay(context: TaskContext, clip: Artifact[Clip], source: Path, name: str) -> None:
    """Draw the captured skeleton on the source video."""
    from vidanimator.capture.overlay import write_overlay

    write_overlay(clip.load(), source, context.folder / name, context)


@cached_task
def render_poster(context: TaskContext, performance: Artifact[Performance], scene: SceneSettings, name: str) -> None:
    from vidanimator.render.poster import write_poster

    write_poster(performance.load(), scene, context.folder / name, context)


@cached_task
def render_stimulus(
    context: TaskContext,
    left: Artifact[Performance],
    right: Artifact[Performance],
    settings: tuple[RenderSettings, RenderSettings],
    people: Artifact[People] | None,
    video: VideoConfig,
    name: str,
) -> None:
    """Film one case of a study: the source between two performances."""
    from vidanimator.capture.people import follow
    from vidanimator.study.stimulus import Side, write_stimulus

    landmarks = None
    if people:
        seen, chosen = follow(people.load(), video.person, video.file, video.start, video.end)
        landmarks = seen.landmarks(chosen)
    sides = [Side(left.load(), settings[0]), Side(right.load(), settings[1])]
    write_stimulus(sides, video.file, landmarks, context.folder / name, context)
