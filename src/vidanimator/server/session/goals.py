"""The part of the project that each job depends on. A job is begun again only when that part changes."""

from dataclasses import replace

from vidanimator.conf.schema.cast import MemberConfig
from vidanimator.conf.schema.project import FILMED, Project
from vidanimator.conf.schema.video import MotionConfig
from vidanimator.runs.flows import capture_part, rig_part


def unedited_character(project: Project) -> Project:
    return rig_part(replace(project, character=replace(project.character, color=None), patches=(), outputs=()))


def unedited_capture(project: Project) -> Project:
    return capture_part(replace(project, motion=MotionConfig(project.motion.fps), patches=(), outputs=()))


def unfilmed(project: Project) -> Project:
    blank = Project()
    return replace(
        project, scene=blank.scene, camera=blank.camera, render=blank.render, export=blank.export, outputs=()
    )


def export_goal(clip: Project, whole: Project, output: str) -> Project:
    """Only what the format depends on, so that a change to the rest does not drop it."""
    project = whole if whole.is_shared(output) else clip
    if output in FILMED:
        return replace(project, export=Project().export, outputs=(output,))
    return replace(unfilmed(project), export=project.export, outputs=(output,))


def staging_goal(take: Project, whole: Project) -> Project | None:
    """Where the result is more than the take on show, standing at the origin."""
    return unfilmed(whole if whole.cast else take) if whole.cast or take.is_in_video else None


def plate_goal(take: Project, whole: Project) -> Project | None:
    if not take.is_in_video or take.scene.performer == "keep":
        return None
    cast = tuple(MemberConfig(member.person) for member in whole.cast)
    return replace(unedited_capture(whole if cast else take), cast=cast, scene=take.scene)
