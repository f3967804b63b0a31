"""Edits that cannot apply. The command refuses a project that has one; the studio marks it and goes on without it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from vidanimator.conf.schema.project import Project
from vidanimator.conf.schema.video import MotionConfig
from vidanimator.engine.keys import file_digest
from vidanimator.engine.run import Run, Stopped
from vidanimator.engine.store.entries import Entry
from vidanimator.errors import InputError
from vidanimator.project.checks import TIME_SLACK
from vidanimator.server.session.graph import character_branch, human_branch
from vidanimator.server.session.inputs.source import describe_source
from vidanimator.server.session.jobs import Faults, Job
from vidanimator.tasks.character import character


def skipping_faults(job: Job, project: Project, work: Callable[[Project], None]) -> None:
    """Do the work without the patches that cannot apply. Most are looked for only once it has failed with them."""
    job.run.depend_on(*(patch.vertices for take in project.takes for patch in take.patches if patch.enabled))
    job.faults |= (faults := _in_each(project, _past_the_end))
    try:
        work(usable := without(project, faults))
    except InputError:
        if not (more := _in_each(usable, lambda take: _pose_faults(job, take) | _rig_faults(job, take))):
            raise
        job.faults = faults | more
        job.renew()
        work(without(usable, more))
    else:
        job.faults = faults


def without(project: Project, faults: Faults) -> Project:
    def usable(holder: Any) -> Any:
        return replace(holder, patches=tuple(each for each in holder.patches if each.patch not in faults))

    return replace(usable(project), clips=tuple(map(usable, project.clips)), cast=tuple(map(usable, project.cast)))


def _in_each(project: Project, find: Callable[[Project], Faults]) -> Faults:
    return {patch: reason for take in project.takes for patch, reason in find(take).items()}


def _past_the_end(project: Project) -> Faults:
    with suppress(InputError):  # the capture job reports a source that cannot be read
        source = describe_source(project)
        late = [patch for patch in project.pose_patches if max(patch.moments, default=0) > source.duration + TIME_SLACK]
        return dict.fromkeys(late, f"It lies past the end of {source.name}.")
    return {}


def _pose_faults(job: Job, project: Project) -> Faults:
    from vidanimator.edits.pose import apply_pose_patches

    if not project.pose_patches or not (found := _stored(job, human_branch, project)):
        return {}
    return _one_by_one(job, found["clip"].load(), project.pose_patches, apply_pose_patches)


def _rig_faults(job: Job, project: Project) -> Faults:
    """They are noted in the store, or every later edit would wait for all the patches to be tried again."""
    from vidanimator.edits.weights import apply_weight_patches

    if not (patches := project.weight_patches) or not (found := _stored(job, character_branch, project)):
        return {}
    files = [file_digest(each.vertices) for each in project.patches if each.vertices]
    topic = ["faults", found["rig"].key, repr([patches, project.converter]), files]
    if (reasons := job.run.store.recall(topic)) is None:
        mesh = found[character.name].load()
        faults = _one_by_one(
            job,
            found["rig"].load(),
            patches,
            lambda rig, some: apply_weight_patches(mesh, rig, some, project.converter),
        )
        job.run.store.note(topic, reasons := [faults.get(patch) for patch in patches])
    return {patch: reason for patch, reason in zip(patches, reasons, strict=True) if reason}


def _stored(job: Job, flow: Callable[[Run, Project], dict[str, Entry]], project: Project) -> dict[str, Entry]:
    """What the flow and its tasks gave with no patches, if the store has it."""
    run = Run(job.run.store, only_stored=True)
    with suppress(Stopped, InputError):
        outputs = flow(run, replace(project, patches=(), outputs=(), motion=MotionConfig(project.motion.fps)))
        return {call.task: call.entry for call in run.calls if call.entry} | outputs
    return {}


def _one_by_one(job: Job, value: Any, patches: Sequence[Any], apply: Callable[[Any, list[Any]], Any]) -> Faults:
    faults: Faults = {}
    for patch in patches:
        job.rest(0)
        try:
            value = apply(value, [patch])
        except InputError as error:
            faults[patch] = str(error)
    return faults
