"""Plant the feet, meet the floor, match touches and keep the limbs out of the body; then measure the result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vidanimator.engine.task import TaskContext, cached_task

if TYPE_CHECKING:
    from vidanimator.engine.artifact import Artifact
    from vidanimator.model.actor import Actor
    from vidanimator.model.clip import Clip
    from vidanimator.model.performance import Performance
    from vidanimator.polish.settings import PolishSettings


@cached_task
def polish(
    context: TaskContext, human: Artifact[Clip], actor: Artifact[Actor], clip: Artifact[Clip], settings: PolishSettings
) -> Performance:
    from vidanimator.polish.polishing import polish_clip
    from vidanimator.polish.sway.springs import add_sway

    return add_sway(polish_clip(human.load(), actor.load(), clip.load(), settings), settings.sway)


@cached_task
def measure(
    context: TaskContext, human: Artifact[Clip], performance: Artifact[Performance]
) -> tuple[tuple[str, float], ...]:
    from vidanimator.polish.quality import measure_quality

    return tuple(measure_quality(human.load(), performance.load().performers[0], context).items())
