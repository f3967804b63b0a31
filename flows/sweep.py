"""A sweep, from its jobs to its table and gallery."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import Project
from vidanimator.engine.runners import run_jobs
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.lease import open_store
from vidanimator.errors import InputError
from vidanimator.flows.jobs import Animate, Outcome, failure
from vidanimator.project.checks import check_folder
from vidanimator.project.folder import write_files
from vidanimator.project.sweep import Sweep
from vidanimator.reports.gallery import GALLERY_FILE, RESULTS_FILE, Row, gallery_page, results_table


def run_sweep(sweep: Sweep, out: Path, report: Callable[[Outcome], None] = lambda outcome: None) -> list[Outcome]:
    """Each job's outcome, in the sweep's order."""
    folder = out.resolve()
    check_folder(folder, "-o ")
    jobs = [
        Animate(each.name, each.project, folder / each.name)
        for each in sweep.combinations
        if isinstance(each.project, Project)
    ]
    check_folder(jobs[0].project.artifacts, "artifacts=")
    folder.mkdir(parents=True, exist_ok=True)
    outcomes = {}
    for each in sweep.combinations:
        if isinstance(each.project, InputError):
            outcomes[each.name] = failure(each.name, each.project)
            report(outcomes[each.name])
    outcomes |= run_jobs(jobs, sweep.runner, report)
    rows = [_row(outcomes[each.name], each.values) for each in sweep.combinations]
    with open_store(jobs[0].project.artifacts) as store, store.exclusive(digest_json(str(folder))):
        write_files(
            folder, {RESULTS_FILE: results_table(sweep.keys, rows), GALLERY_FILE: gallery_page(sweep.keys, rows)}
        )
    return [outcomes[each.name] for each in sweep.combinations]


def _row(outcome: Outcome, values: dict[str, str]) -> Row:
    files = {kind: f"{outcome.name}/{path.name}" for kind, path in outcome.files.items()}
    fields: dict[str, Any] = vars(outcome) | {"files": files}
    return Row(values=values, **fields)
