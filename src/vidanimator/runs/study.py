"""Building a study: a job for each case's clip, then the sheet of questions and the key."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path

from vidanimator.conf.schema.project import Project
from vidanimator.engine.artifact import Outputs
from vidanimator.engine.batch.jobs import Outcome, check_shared
from vidanimator.engine.launch import recall_run, run_key
from vidanimator.engine.run import Run
from vidanimator.engine.store.digests import digest_file, digest_json
from vidanimator.engine.store.lease import open_store
from vidanimator.project import checks
from vidanimator.project.output.atomic_files import Files
from vidanimator.project.output.folder import OutputFolder
from vidanimator.runs.batch import run_jobs, shared_stages
from vidanimator.runs.flows import complete
from vidanimator.runs.project import check_project
from vidanimator.study.questionnaire import RESPONSES_FILE, STIMULI_FOLDER, STUDY_FILE, Clip, draw_sides, shuffled
from vidanimator.study.responses import check_unchanged
from vidanimator.study.sheets import question_sheets
from vidanimator.study.study_file import Study

SHEET_FILE, KEY_FILE = f"{STIMULI_FOLDER}/questions.csv", "key.csv"
_CLIP_NAME = "clip-" + "[0-9a-f]" * 10


@dataclass(frozen=True)
class Stimulus:
    name: str
    project: Project  # on the left
    right: Project

    @property
    def needs(self) -> tuple[Hashable, Hashable]:
        return shared_stages(self.project)

    @property
    def key(self) -> str:
        return run_key("study", self.project, self.right)

    def is_stored(self) -> bool:
        with open_store(self.project.artifacts) as store:
            return recall_run(Run(store), self.key) is not None

    def run(self) -> Outcome:
        def flow() -> Outputs:
            from vidanimator.flows.study import study

            return study(self.project, self.right, "clip.mp4")

        start = time.perf_counter()
        check_shared(self.project.artifacts)
        with open_store(self.project.artifacts) as store:
            outputs = complete(run := Run(store), self.key, flow, self.project, True, True)
        warnings = run.warnings
        if outputs["left"] == outputs["right"] and self.project.scene == self.right.scene:
            warnings.append("Both sides are the same; add patches to the case, or set `conditions`.")
        return Outcome(
            self.name,
            seconds=time.perf_counter() - start,
            computed=tuple(stage for stage, seconds in run.stage_seconds().items() if seconds is not None),
            warnings=tuple(warnings),
            files={kind: outputs["clip"].folder / f"clip.{kind}" for kind in ("mp4", "gif")},
        )


def build_study(study: Study, out: Path, report: Callable[[Outcome], None] = lambda outcome: None) -> list[Outcome]:
    """Each case's outcome. The folder changes only if all of them are built."""
    folder, seed = OutputFolder(out), study.questionnaire.seed
    folder.check([SHEET_FILE, KEY_FILE, STUDY_FILE])
    checks.check_folder(folder.path / STIMULI_FOLDER, "-o ")
    for case in study.cases:
        for project in case.projects.values():
            check_project(project)
            checks.check_times(project)
    sides = draw_sides(len(study.cases), seed)
    jobs = [
        Stimulus(case.name, *map(case.projects.__getitem__, shown))
        for case, shown in zip(study.cases, sides, strict=True)
    ]
    with open_store(jobs[0].project.artifacts) as store:

        def hold(outcome: Outcome) -> None:
            """Against pruning, until the last case is built."""
            for file in outcome.files.values():
                store.claim(file.parent.stem)
            report(outcome)

        outcomes = run_jobs(jobs, study.runner, store.root, hold)
        if not any(outcome.error for outcome in outcomes.values()):
            with store.exclusive(digest_json(str(folder.path))):
                _deliver(study, sides, outcomes, folder)
    return [outcomes[case.name] for case in study.cases]


def _deliver(study: Study, sides: list[list[str]], outcomes: dict[str, Outcome], folder: OutputFolder) -> None:
    files: Files = {}
    clips = []
    for case, (left, right) in shuffled(zip(study.cases, sides, strict=True), study.questionnaire.seed, "order"):
        made = outcomes[case.name].files
        name = f"clip-{digest_json([case.name, digest_file(made['mp4'])])[:10]}"
        clips.append(Clip(id=name, case=case.name, category=case.category, left=left, right=right))
        files |= {f"{STIMULI_FOLDER}/{name}.{kind}": file for kind, file in made.items()}
    questionnaire = study.questionnaire.model_copy(update={"clips": clips})
    check_unchanged(folder.path / RESPONSES_FILE, questionnaire)
    files[SHEET_FILE], files[KEY_FILE] = question_sheets(questionnaire)
    earlier = [f"{STIMULI_FOLDER}/{file.name}" for file in folder.path.glob(f"{STIMULI_FOLDER}/{_CLIP_NAME}.*")]
    folder.write(files | {STUDY_FILE: questionnaire.model_dump_json(indent=2).encode()}, instead_of=earlier)
