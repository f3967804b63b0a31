"""What a schedule reruns: a project, a sweep or a study, told apart by the file's keys."""

from collections.abc import Sequence
from pathlib import Path

from vidanimator.conf.schema import Project
from vidanimator.errors import InputError
from vidanimator.project import values
from vidanimator.project.project_file import read_yaml
from vidanimator.project.sweep import Sweep, read_sweep
from vidanimator.study.study_file import Study, read_study

SCHEDULE_FOLDER = ".schedule"  # in the folder of results: its locks, and the history of its runs


def read_work(file: Path, overrides: Sequence[str], out: Path) -> Project | Sweep | Study:
    keys = read_yaml(file, "give a project, a sweep or a study file, in YAML").value
    if any(values.match_name(key, ["cases"]) for key in keys):
        return read_study(file, overrides)
    sweep = read_sweep(file, overrides, out)
    project = sweep.combinations[0].project
    return sweep if sweep.keys or isinstance(project, InputError) else project
