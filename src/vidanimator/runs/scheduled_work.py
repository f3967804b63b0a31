"""What a schedule reruns: a project, a sweep or a study, told apart by the file's keys."""

from collections.abc import Sequence
from pathlib import Path

from vidanimator.conf.schema.spelling import match_name
from vidanimator.project.sweeps.plan import Sweep, read_sweep
from vidanimator.project.yaml_file import read_yaml
from vidanimator.study.study_file import Study, read_study

SCHEDULE_FOLDER = ".schedule"  # in the folder of results: its locks, and the history of its runs


def read_work(file: Path, overrides: Sequence[str], out: Path) -> Sweep | Study:
    """A project is a sweep with no keys."""
    keys, _ = read_yaml(file, "give a project, a sweep or a study file, in YAML")
    is_study = any(match_name(key, ["cases"]) for key in keys)
    return read_study(file, overrides) if is_study else read_sweep(file, overrides, out)
