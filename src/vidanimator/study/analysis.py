"""From a study's ratings to its folder of results."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vidanimator.conf.schema.spelling import nearest_name
from vidanimator.errors import InputError
from vidanimator.project.output.folder import OutputFolder
from vidanimator.study.platform_export import read_platform_export
from vidanimator.study.questionnaire import RESPONSES_FILE, STUDY_FILE, Questionnaire, read_questionnaire
from vidanimator.study.ratings import Collected, from_sittings
from vidanimator.study.report import analysis_files
from vidanimator.study.responses import read_responses
from vidanimator.study.spreadsheet import read_ratings


def analyse_study(
    source: Path, out: Path, built: Path | None, exclude: Sequence[str]
) -> tuple[dict[str, Any], list[Path]]:
    """The summary and the files written. `built` is the study's folder, for a survey platform's export."""
    source = source / RESPONSES_FILE if source.is_dir() else source
    collected = _collect(source, built)
    known = {name.casefold(): name for name in collected.participants}
    for name in exclude:
        if known and name.casefold() not in known:
            hint = f"the nearest id is {near}" if (near := nearest_name(name, known.values())) else "check the id"
            raise InputError(f"{source} has no participant {name!r}; {hint}.")
    excluded = sorted({known[name.casefold()] for name in exclude if known})
    summary, files = analysis_files(collected.without(excluded), excluded, source.name)
    if not summary["participants"]:
        raise InputError(f"In {source}, nobody has rated both baseline and refined for a case; collect ratings first.")
    for name in list(files):
        if (out / name).exists() and (out / name).samefile(source):
            raise InputError(f"{source} is the input, and a result would replace it; choose another folder with -o.")
    # An earlier list of participants may hold people who are now left out.
    OutputFolder(out).write(files, instead_of=["participants.csv"])
    return summary, [out / name for name in files]


def _collect(source: Path, built: Path | None) -> Collected:
    if not source.is_file():
        raise InputError(f"{source} does not exist; give a study's {RESPONSES_FILE}, or a CSV file of ratings.")
    with source.open("rb") as file:
        if file.read(16) == b"SQLite format 3\0":
            served, sittings = read_responses(source)
            return from_sittings(_as_rebuilt(served, built or source.parent), sittings)
    return read_platform_export(source, read_questionnaire(built)) if built else Collected(read_ratings(source))


def _as_rebuilt(served: Questionnaire, folder: Path) -> Questionnaire:
    """The database has the study as it was last served. A build since then may have corrected a case's category."""
    if (folder / STUDY_FILE).is_file() and not (rebuilt := read_questionnaire(folder)).change_from(served):
        return rebuilt
    return served
