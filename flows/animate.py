"""One project, from its checks to its folder of results."""

import dataclasses
import json
import platform
from pathlib import Path

from vidanimator.conf.schema import OUTPUT_FILES, PEOPLE_FILE, Project
from vidanimator.engine.sources import code_of
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.lease import open_store
from vidanimator.flows.graph import Graph, build_graph
from vidanimator.project import checks
from vidanimator.project.folder import (
    PROJECT_FILE,
    RUN_FILE,
    Files,
    check_output_folder,
    leftover_warnings,
    project_files,
    write_files,
)
from vidanimator.project.result import Result, StageReport
from vidanimator.seed import SEED
from vidanimator.tasks.execution import Execution, Watcher
from vidanimator.version import __version__


def animate_project(project: Project, out: Path, watcher: Watcher | None = None) -> Result:
    folder = out.resolve()
    checks.check_files(project)
    check_output_folder(project, folder)
    graph = build_graph(project)
    with open_store(project.artifacts) as store:
        execution = Execution(graph.steps, store, watcher or Watcher())
        if not execution.find_stored():
            from vidanimator.flows.engine import run_steps

            checks.check_times(project)
            run_steps(execution, store.scratch)
        with store.exclusive(digest_json(str(folder))):
            return _deliver(project, graph, execution, folder)


def _deliver(project: Project, graph: Graph, execution: Execution, folder: Path) -> Result:
    entries, settled = execution.entries, project
    if graph.axes:
        up, forward = entries[graph.axes].tree
        settled = dataclasses.replace(project, character=dataclasses.replace(project.character, up=up, forward=forward))
    names = {output: OUTPUT_FILES[output] for output in graph.outputs}
    results: Files = {name: entries[graph.outputs[output]].folder / name for output, name in names.items()}
    for step in graph.steps:
        if step.file == PEOPLE_FILE and (picture := entries[step].folder / PEOPLE_FILE).exists():
            names["people"], results[PEOPLE_FILE] = PEOPLE_FILE, picture
    described, notes = project_files(project, settled, folder)
    stored = [warning for step in graph.steps for warning in entries[step].warnings]
    result = Result(
        outputs={key: folder / name for key, name in (names | {"project": PROJECT_FILE, "run": RUN_FILE}).items()},
        stages=_stage_reports(execution),
        warnings=list(dict.fromkeys([*stored, *notes, *leftover_warnings(project, folder, results)])),
    )
    write_files(folder, results | described | {RUN_FILE: _run_record(result, settled, graph, execution)})
    return result


def _stage_reports(execution: Execution) -> dict[str, StageReport]:
    reports = {}
    for stage in dict.fromkeys(step.stage for step in execution.steps):
        computed = [seconds for step, seconds in execution.seconds.items() if step.stage == stage]
        reports[stage] = StageReport(cached=not computed, seconds=round(sum(computed, 0.0), 3))
    return reports


def _run_record(result: Result, settled: Project, graph: Graph, execution: Execution) -> bytes:
    libraries = {name: version for step in execution.steps for name, version in code_of(step.module).libraries.items()}
    record = {
        "stages": {stage: dataclasses.asdict(report) for stage, report in result.stages.items()},
        "warnings": result.warnings,
        "outputs": {output: OUTPUT_FILES[output] for output in settled.outputs},
        "character": {"up": settled.character.up, "forward": settled.character.forward},
        "quality": dict(execution.entries[graph.quality].tree) if graph.quality else {},
        "seed": SEED,
        "keys": {step.task: execution.entries[step].key for step in execution.steps},
        "versions": {
            "vidanimator": __version__,
            "python": platform.python_version(),
            **dict(sorted(libraries.items())),
        },
    }
    return (json.dumps(record, indent=2) + "\n").encode()
