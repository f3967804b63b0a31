"""What each of the studio's jobs asks of the stage graph."""

from dataclasses import replace
from pathlib import Path

from vidanimator.conf.schema import Project
from vidanimator.flows.graph import build_graph
from vidanimator.project import checks
from vidanimator.project.compose import compose_project
from vidanimator.project.settings import Settings
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, sample_character
from vidanimator.server.session.jobs import Job
from vidanimator.tasks.execution import Stopped
from vidanimator.tasks.step import Step

PREVIEW_FILE = "preview.mp4"
POLISH_DELAY = 0.4  # seconds for which polish leaves the processor to the browser, and to a further edit


def whole_project(settings: Settings) -> Project:
    """A sample stands in for a file that is yet to be chosen. Nothing asks for that branch of the graph."""
    stand_ins = {"video.path": SAMPLE_VIDEO, "character.path": sample_character(SAMPLE_CHARACTERS[0])}
    return compose_project(stand_ins | settings)


def preview(job: Job, path: Path) -> None:
    job.make(preview=Step("preview", "preview", {"path": path}, file=PREVIEW_FILE))


def prepare_character(job: Job, settings: Settings) -> None:
    project = whole_project(settings)
    checks.check_files(project)
    stages = _stages(project)
    job.make(character=stages["character"], predicted=stages["weights"])


def capture(job: Job, settings: Settings, only_stored: bool) -> None:
    project = whole_project(settings)
    checks.check_files(project)
    checks.check_times(project)
    stages = _stages(project)
    targets = {"captured": stages["capture"]} | ({"people": stages["detect"]} if "detect" in stages else {})
    if not job.plan(*targets.values()) and only_stored:
        raise Stopped
    job.complete(**targets)


def edit(job: Job, project: Project, has_motion: bool, has_rig: bool) -> None:
    """First what the user is waiting to see, then polish, then the animation without any patch."""
    checks.check_files(project)
    stages = _stages(project)
    targets = {"rig": stages["weight_edits"]} if has_rig else {}
    if has_motion:
        # Patches act before the playback options, so that is the motion on which they are made.
        plain = replace(project, motion=replace(project.motion, in_place=False, mirror=False, loop=False))
        targets["human"] = (stages if plain == project else _stages(plain))["pose_edits"]
    if not (has_motion and has_rig):
        job.make(**targets)
        return
    if not job.plan(*targets.values(), stages["polish"]):
        switches = dict.fromkeys(("feet", "floor", "arms"), False)
        unpolished = replace(stages["polish"], arguments={**stages["polish"].arguments, **switches})
        job.plan(*targets.values(), unpolished, stages["polish"])
        job.complete(**targets, animation=unpolished)
        job.rest(POLISH_DELAY)
    job.complete(**targets, animation=stages["polish"])
    job.make(unedited=_stages(replace(project, patches=()))["polish"])


def export(job: Job, settings: Settings, output: str) -> None:
    project = compose_project(settings | {"outputs": [output]})
    checks.check_files(project)
    checks.check_times(project)
    job.make(**{output: build_graph(project).outputs[output]})


def _stages(project: Project) -> dict[str, Step]:
    """The step that gives each stage's result."""
    graph = build_graph(replace(project, outputs=["glb"]))
    return {step.stage: step for step in graph.steps if step is not graph.quality}
