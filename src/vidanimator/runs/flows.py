"""Getting a flow's results: from the record of its last run, or else by running it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from vidanimator.conf.schema.character import CharacterConfig
from vidanimator.conf.schema.project import HUMAN_OUTPUTS, Project
from vidanimator.edits.patches import MotionPatch, RigPatch
from vidanimator.engine.artifact import Artifact, Outputs, unless_none
from vidanimator.engine.launch import recall_run, record_run, run_flow, run_key
from vidanimator.engine.run import Run
from vidanimator.engine.servers.connection import begin_server
from vidanimator.engine.store.pruning import keep_within
from vidanimator.project import checks
from vidanimator.project.migration import mesh_checksum
from vidanimator.tasks.character import guess_axes, load_mesh, load_rig
from vidanimator.tasks.detect import detect
from vidanimator.tasks.polish import measure, polish
from vidanimator.tasks.pose_edits import pose_edits


def run_animate(run: Run, project: Project, clip: Artifact | None = None, actor: Artifact | None = None) -> Outputs:
    def flow() -> Outputs:
        from vidanimator.flows.animate import animate

        return animate(project, clip, actor)

    needs_mesh = project.shows_character and not actor
    outputs = complete(run, run_key("animate", project, clip, actor), flow, project, not clip, needs_mesh)
    if run.threads and (settled := with_guessed_axes(run, project)) != project:  # the project that its folder gets
        record_run(
            run, run_key("animate", settled, clip, actor), outputs, leave_out=guess_axes.name * (not project.cast)
        )
    return outputs


def run_capture(run: Run, project: Project) -> Outputs:
    def flow() -> Outputs:
        from vidanimator.flows.capture import capture

        return capture(project)

    return complete(run, run_key("capture", project := capture_part(project)), flow, project, True, False)


def run_rig(run: Run, project: Project) -> Outputs:
    def flow() -> Outputs:
        from vidanimator.flows.rig import rig

        return rig(project)

    return complete(run, run_key("rig", project := rig_part(project)), flow, project, False, True)


def capture_part(project: Project) -> Project:
    """What the flow `capture` reads of a project."""
    patches = tuple(each for each in project.patches if isinstance(each.patch, MotionPatch))
    outputs = tuple(output for output in project.outputs if output in HUMAN_OUTPUTS)
    kept = {name: getattr(project, name) for name in ("video", "motion", "capture", "artifacts", "artifacts_gb")}
    return Project(**kept, patches=patches, outputs=outputs)


def rig_part(project: Project) -> Project:
    """What the flow `rig` reads of a project."""
    patches = tuple(each for each in project.patches if isinstance(each.patch, RigPatch))
    names = "character", "rigging", "converter", "device", "outputs", "artifacts", "artifacts_gb"
    return Project(**{name: getattr(project, name) for name in names}, patches=patches)


def complete(
    run: Run, key: str, flow: Callable[[], Outputs], project: Project, needs_source: bool, needs_mesh: bool
) -> Outputs:
    if (outputs := recall_run(run, key)) is not None:
        return outputs
    begin_server(run.store.scratch)
    first, meanwhile = list[Callable[[], object]](), []
    if needs_source:
        checks.for_each_take(project, checks.check_times)
        checks.check_backdrop(project)
    if needs_source and (
        videos := [each for each in (project, *project.takes) if each.uses_detector and not each.clips]
    ):
        source, models = videos[0], project.capture.models()  # the longest work
        meanwhile = [lambda: detect(source.video.file, source.span_to_detect(), models, project.capture.is_fast)]
    if needs_mesh:  # which is what most often fails
        first = [partial(_read_mesh, take.character) for take in project.takes]
    if needs_source and needs_mesh:
        first.append(_load_polish)
    record_run(run, key, outputs := run_flow(run, flow, first, meanwhile))
    keep_within(run.store.root, project.artifacts_gb * 1e9, [entry.folder for entry in run.seconds])
    return outputs


def _load_polish() -> None:
    """Almost any change reaches it, and there is time for this while the server starts."""
    for task in pose_edits, polish, measure:
        task.import_libraries()

    from vidanimator.model.compiling import start_numba

    start_numba()


def _read_mesh(given: CharacterConfig) -> None:
    if not (given.may_keep_rig and unless_none(load_rig(given.file))):
        load_mesh(given.file)


def with_guessed_axes(run: Run, project: Project) -> Project:
    """The project with what `auto` came to, for this mesh file alone."""
    if project.cast:
        return replace(project, cast=project.cast_with_people())
    for call in run.calls:
        if call.task == guess_axes.name and call.entry:
            (up, forward, turn), checksum = call.entry.tree, mesh_checksum(project.character.file)
            turned = replace(project.character, up=up, forward=forward, turn=tuple(turn) if any(turn) else None)
            return replace(project, character=replace(turned, guessed_for=checksum))
    return project
