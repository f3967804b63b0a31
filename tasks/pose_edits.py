"""Apply the pose patches, then the playback options."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vidanimator.engine.task import TaskContext, cached_task

if TYPE_CHECKING:
    from vidanimator.conf.schema.video import MotionConfig
    from vidanimator.edits.patches import MotionPatch
    from vidanimator.engine.artifact import Artifact
    from vidanimator.model.clip import Clip


@cached_task
def pose_edits(
    context: TaskContext, clip: Artifact[Clip], patches: tuple[MotionPatch, ...], motion: MotionConfig
) -> Clip:
    from vidanimator.edits.playback import adjust_playback
    from vidanimator.edits.pose import apply_pose_patches

    patched = apply_pose_patches(clip.load(), patches, context)
    return adjust_playback(
        patched,
        mirror=motion.mirror,
        exaggeration=motion.exaggerate,
        speed=motion.speed,
        in_place=motion.in_place,
        loop=motion.loop,
    )
