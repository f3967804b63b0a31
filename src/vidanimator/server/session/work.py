"""What each of the studio's jobs asks of the flows."""

from dataclasses import replace

from vidanimator.conf.schema.project import Project
from vidanimator.conf.schema.video import MotionConfig
from vidanimator.engine.artifact import Outputs, collect
from vidanimator.engine.launch import run_key
from vidanimator.project import checks
from vidanimator.project.agreement import check_together
from vidanimator.runs.flows import complete, run_animate
from vidanimator.runs.project import check_project
from vidanimator.server.session.faults import skipping_faults
from vidanimator.server.session.graph import character_branch, human_branch
from vidanimator.server.session.interim import Interim, Polished, prepare
from vidanimator.server.session.jobs import Job
from vidanimator.tasks.preview import preview

POLISH_DELAY = 0.4  # seconds for which polish leaves the processor to the browser, and to a further edit
STAGING_DELAY = 1.0  # the same for the whole cast


def stage_cast(job: Job, project: Project) -> None:
    def perform(usable: Project) -> None:
        def flow() -> Outputs:
            from vidanimator.flows.animate import submit_cast, submit_character, submit_together

            job.rest(STAGING_DELAY * bool(project.cast))
            humans = submit_cast(usable)
            staged = submit_together(usable, humans, [submit_character(each).actor for each in usable.takes])
            return collect(staged=staged, **{f"person{number}": each.captured for number, each in enumerate(humans)})

        checks.for_each_take(usable, checks.check_character)
        job.show(**complete(job.run, run_key("staging", usable), flow, usable, False, False))

    skipping_faults(job, project, perform)


def paint_out(job: Job, project: Project) -> None:
    def flow() -> Outputs:
        from vidanimator.flows.animate import submit_people, submit_plate

        return collect(plate=submit_plate(project, submit_people(project)))

    job.show(**complete(job.run, run_key("plate", project), flow, project, False, False))


def convert_video(job: Job, project: Project) -> None:
    def flow() -> Outputs:
        return collect(preview=preview(project.video.file))

    job.show(**complete(job.run, run_key("preview", project.video.file), flow, project, False, False))


def prepare_character(job: Job, project: Project) -> None:
    job.run.depend_on(project.character.path)
    checks.check_character(project)
    job.follows = {"character": "character", "weights": "predicted", "bind_skin": "bound"}
    job.follows |= {"load_rig": "own_rig", "own_weights": "predicted", "keep_rig": "bound"}
    character_branch(job.run, project)


def capture(job: Job, project: Project) -> None:
    job.run.depend_on(project.video.path)
    checks.check_source(project)
    job.follows = {"detect": "people"}
    job.show(captured=human_branch(job.run, project)["clip"])


def edit(job: Job, project: Project, has_motion: bool, has_rig: bool) -> None:
    skipping_faults(job, project, lambda usable: _edit(job, usable, has_motion, has_rig))


def _edit(job: Job, project: Project, has_motion: bool, has_rig: bool) -> None:
    """The graph of the flow `animate`, outside Prefect as in `graph.py`."""
    plain = replace(project, patches=())

    def show_polished(found: Outputs) -> None:
        job.polished = Polished(plain, found["transferred"], found["animation"])
        job.show(animation=found["animation"])
        prepare(found["actor"], job.polished)

    def flow() -> Outputs:
        from vidanimator.flows.animate import submit_character, submit_human, submit_performance, submit_transfer

        found: Outputs = {}
        if has_motion:  # patches act before the playback options, so that is the motion on which they are made
            found |= collect(human=submit_human(replace(project, motion=MotionConfig(project.motion.fps))).clip)
        if has_rig:
            rigged = submit_character(project)
            found |= collect(rig=rigged.rig, actor=rigged.actor)
        job.show(**found)
        if has_motion and has_rig:  # first what the user is waiting to see, then polish, then the unedited animation
            human = submit_human(project).clip
            found |= collect(transferred=submit_transfer(project, human, rigged.actor))
            last = job.polished if job.polished and job.polished.settings == plain else None
            job.show(animation=Interim(found["actor"], found["transferred"], last))
            job.rest(POLISH_DELAY)
            show_polished(found := found | collect(animation=submit_performance(project, human, rigged.actor)))
            unedited = submit_performance(plain, submit_human(plain).clip, submit_character(plain).actor)
            found |= collect(unedited=unedited)
        return found

    if has_rig:
        checks.check_character(project)
    job.show(**(found := complete(job.run, run_key("edit", project, has_motion, has_rig), flow, project, False, False)))
    if "transferred" in found:  # also if the store had it all, and the flow did not run
        show_polished(found)


def export(job: Job, project: Project) -> None:
    [output] = project.outputs
    job.follows = {f"export_{output}": output}  # the user need not wait for the flow to measure the quality

    def write(usable: Project) -> None:
        check_project(usable)
        job.show(**{output: run_animate(job.run, usable)[output]})

    job.run.depend_on(project.scene.path, *(each.path for x in project.takes for each in (x.video, x.character)))
    check_together(project)
    skipping_faults(job, project, write)
