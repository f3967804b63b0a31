"""The studio's state, as the page is told of it."""

import os
import re

from vidanimator.capture.choice import Spot as Chosen
from vidanimator.conf.schema.character import AUTO
from vidanimator.conf.schema.project import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.server.messages import JobState, Notice, Options, Spot, State
from vidanimator.server.session.jobs import Job
from vidanimator.server.session.listing import list_edits
from vidanimator.server.session.media import MEDIA
from vidanimator.server.session.studio import Studio

# Where an upload lies is of no use to someone who knows it by its name.
_UPLOAD_FOLDER = rf"[/\\]{MEDIA}[/\\][^/\\]+[/\\]"


def describe(studio: Studio) -> State:
    with studio.news:
        document, project = studio.document, studio.project
        return State(
            epoch=studio.epoch,
            revision=studio.revision,
            file=os.fspath(document.file),
            problem=studio.problem,
            notice=studio.notice and Notice(id=studio.notice.id, text=shortened(studio, studio.notice.text)),
            on_trial=bool(studio.draft.trials),
            source=studio.source,
            character=project.character.path.name if project.character.path else None,
            options=_options(project),
            edits=list_edits(project.patches),
            undo=studio.draft.undo_label,
            redo=document.future[-1][0] if document.future and not studio.draft.trials else None,
            jobs={name: _job(studio, job) for name, job in studio.jobs.items()},
            results={name: entry.key for name, entry in studio.results.items()},
            staging=digest_json(repr([project.scene, project.camera, project.render])),
        )


def shortened(studio: Studio, message: str) -> str:
    return re.sub(re.escape(str(studio.document.folder)) + _UPLOAD_FOLDER, "", message)


def _job(studio: Studio, job: Job) -> JobState:
    return JobState(
        status=job.status,
        stage=job.stage,
        fraction=job.fraction,
        error=job.error and shortened(studio, job.error),
        warnings=[shortened(studio, warning) for warning in job.run.warnings],
    )


def _options(project: Project) -> Options:
    video, motion, polish, render = project.video, project.motion, project.polish, project.render
    character = project.character
    return Options(
        start=video.start,
        end=video.end,
        person=Spot(**vars(video.person)) if isinstance(video.person, Chosen) else None,
        automatic_axes=bool(character.guessed_for) or character.up == character.forward == AUTO,
        in_place=motion.in_place,
        mirror=motion.mirror,
        loop=motion.loop,
        speed=motion.speed,
        exaggerate=motion.exaggerate,
        sway=polish.sway > 0,
        feet=polish.feet,
        floor=polish.floor,
        arms=polish.arms,
        touch=polish.touch,
        scene=project.scene.option,
        camera=project.camera.option,
        aspect=render.aspect,
        size=render.size,
        layout=render.layout,
    )
