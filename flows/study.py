"""Building a study: a job for each case's clip, then the sheet of questions and the key."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from vidanimator.conf.schema import Project
from vidanimator.engine.runners import run_jobs
from vidanimator.engine.store.digests import digest_file, digest_json
from vidanimator.engine.store.lease import open_store
from vidanimator.flows.graph import build_graph, read_with
from vidanimator.flows.jobs import Outcome, check_shared
from vidanimator.flows.partial import complete, plan
from vidanimator.project import checks
from vidanimator.project.folder import Files, write_files
from vidanimator.project.render_settings import render_settings
from vidanimator.study.questionnaire import (
    RESPONSES_FILE,
    SIDES,
    STIMULI_FOLDER,
    STUDY_FILE,
    Clip,
    draw_sides,
    shuffled,
)
from vidanimator.study.responses import check_unchanged
from vidanimator.study.sheets import question_sheets
from vidanimator.study.study_file import Study
from vidanimator.tasks.execution import Watcher
from vidanimator.tasks.step import Step

PANE_ASPECT = 3 / 4
SHEET_FILE, KEY_FILE = f"{STIMULI_FOLDER}/questions.csv", "key.csv"
_CLIP_NAME = "clip-" + "[0-9a-f]" * 10


@dataclass(frozen=True)
class Stimulus:
    name: str
    project: Project  # on the left
    right: Project

    def is_stored(self) -> bool:
        with open_store(self.project.artifacts) as store:
            execution = plan([self._step()], store, Watcher())
        return len(execution.entries) == len(execution.steps)

    def run(self) -> Outcome:
        start, step = time.perf_counter(), self._step()
        check_shared(self.project.artifacts)
        with open_store(self.project.artifacts) as store:
            execution = plan([step], store, Watcher())
            complete(execution, [step], store)
        entries = execution.entries
        warnings = [warning for entry in entries.values() for warning in entry.warnings]
        if (
            len({entries[each].key for each in step.inputs if each.stage == "polish"}) == 1
            and self.project.scene == self.right.scene
        ):
            warnings.append("Both sides are the same; add patches to the case, or set `conditions`.")
        return Outcome(
            self.name,
            seconds=time.perf_counter() - start,
            computed=tuple(dict.fromkeys(each.stage for each in execution.seconds)),
            warnings=tuple(dict.fromkeys(warnings)),
            files={kind: entries[step].folder / f"clip.{kind}" for kind in ("mp4", "gif")},
        )

    def _step(self) -> Step:
        video, height = self.project.video, self.project.render.size // 2 * 2
        arguments: dict[str, object] = {"path": video.path, "start": video.start or None, "end": video.end}
        arguments |= {"person": video.person, "people": None}
        settings, width = [], round(height * PANE_ASPECT / 2) * 2
        for side, project in zip(SIDES, (self.project, self.right), strict=True):
            graph = build_graph(project)
            assert graph.quality
            arguments[f"{side}_performance"] = graph.quality.arguments["performance"]
            arguments["people"] = next((step for step in graph.steps if step.stage == "detect"), arguments["people"])
            settings.append(replace(render_settings(project), width=width, height=height, side_by_side=False))
        props = [each.scene.path and read_with(each.scene.path) for each in settings]
        return Step("render", "stimulus", arguments | {"settings": tuple(settings)}, props, "clip.mp4")


def build_study(study: Study, out: Path, report: Callable[[Outcome], None] = lambda outcome: None) -> list[Outcome]:
    """Each case's outcome. The folder changes only if all of them are built."""
    folder, seed = out.resolve(), study.questionnaire.seed
    checks.check_folder(folder / STIMULI_FOLDER, "-o ")
    for case in study.cases:
        for project in case.projects.values():
            checks.check_files(project)
            checks.check_times(project)
    sides = draw_sides(len(study.cases), seed)
    jobs = [
        Stimulus(case.name, *map(case.projects.__getitem__, shown))
        for case, shown in zip(study.cases, sides, strict=True)
    ]
    with open_store(jobs[0].project.artifacts) as store:
        outcomes = run_jobs(jobs, study.runner, report)
        if not any(outcome.error for outcome in outcomes.values()):
            with store.exclusive(digest_json(str(folder))):
                _deliver(study, sides, outcomes, folder)
    return [outcomes[case.name] for case in study.cases]


def _deliver(study: Study, sides: list[list[str]], outcomes: dict[str, Outcome], folder: Path) -> None:
    files: Files = {}
    clips = []
    for case, (left, right) in shuffled(zip(study.cases, sides, strict=True), study.questionnaire.seed, "order"):
        made = outcomes[case.name].files
        name = f"clip-{digest_json([case.name, digest_file(made['mp4'])])[:10]}"
        clips.append(Clip(id=name, case=case.name, category=case.category, left=left, right=right))
        files |= {f"{STIMULI_FOLDER}/{name}.{kind}": file for kind, file in made.items()}
    questionnaire = study.questionnaire.model_copy(update={"clips": clips})
    check_unchanged(folder / RESPONSES_FILE, questionnaire)
    files[SHEET_FILE], files[KEY_FILE] = question_sheets(questionnaire)
    write_files(folder, files | {STUDY_FILE: questionnaire.model_dump_json(indent=2).encode()})
    for kind in "mp4", "gif":
        for file in folder.glob(f"{STIMULI_FOLDER}/{_CLIP_NAME}.{kind}"):
            if f"{STIMULI_FOLDER}/{file.name}" not in files:
                file.unlink()
