"""The studio's state, as the page is told of it."""

import os
from operator import attrgetter
from pathlib import Path

import numpy as np

from vidanimator.conf.schema.readers import AUTO
from vidanimator.engine.store.digests import digest_json
from vidanimator.server.messages import SETTABLE, Glimpse, JobState, Options, State
from vidanimator.server.session.board import EXPORT
from vidanimator.server.session.jobs import Job
from vidanimator.server.session.listing import list_edits
from vidanimator.server.session.studio import Studio
from vidanimator.server.session.wording import for_the_page

WRITING = ("export", "render")  # the stages that write a download
DECIMALS = 4  # of a share of the picture


def describe(studio: Studio) -> State:
    with studio.news:
        document, project, whole, jobs = studio.document, studio.project, studio.draft.whole, studio.board.jobs
        character, faults = project.character, jobs["edits"].faults if "edits" in jobs else {}
        faults = {patch: for_the_page(reason, document.folder) for patch, reason in dict(faults).items()}
        return State(
            epoch=studio.epoch,
            revision=studio.revision,
            file=os.fspath(document.file),
            problem=studio.problem,
            notice=studio.notice,
            on_trial=bool(studio.draft.trials),
            takes=whole.take_names,
            cast=[take.video.person for take in whole.takes if whole.cast],
            take=document.take,
            source=studio.source,
            character=character.path.name if character.path else None,
            automatic_axes=bool(character.guessed_for)
            or (character.up == character.forward == AUTO and not character.turn),
            options=Options.model_validate({key: attrgetter(key)(project) for key in SETTABLE}),
            edits=list_edits(project.patches, studio.names, faults),
            undo=studio.draft.undo_label,
            redo=document.future[-1][0] if document.future and not studio.draft.trials else None,
            jobs={name: _job(job, document.folder, name.startswith(EXPORT)) for name, job in jobs.items()},
            glimpses=_glimpses(jobs.get("capture")),
            results={name: entry.key for name, entry in studio.results.items()},
            outdated=sorted(name for job in jobs.values() if job.status == "running" for name in job.outdated),
            staging=digest_json(repr([project.scene, project.camera, project.render, project.video])),
        )


def _job(job: Job, folder: Path, is_download: bool) -> JobState:
    """A download warns only of its own file. The other jobs have said the rest."""
    calls = [call for call in job.run.calls if not is_download or call.stage in WRITING]
    warnings = dict.fromkeys(for_the_page(each, folder) for call in calls if call.entry for each in call.entry.warnings)
    return JobState(
        status=job.status,
        stage=job.stage,
        fraction=job.fraction,
        error=job.error and for_the_page(job.error, folder),
        warnings=list(filter(None, warnings)),
    )


def _glimpses(job: Job | None) -> list[Glimpse]:
    seen = job.glimpses.copy() if job and job.status == "running" else ()
    return [Glimpse(time=time, people=np.nan_to_num(people).round(DECIMALS).tolist()) for time, people in seen]
