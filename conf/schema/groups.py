"""Hydra's config groups: a folder of YAML files in conf/ each."""

from pathlib import Path

from vidanimator.conf.schema import readers

CONFIG_FOLDER = Path(__file__).parents[1]
GROUPS = {
    group: tuple(sorted(file.stem for file in (CONFIG_FOLDER / group).glob("*.yaml")))
    for group in ("capture", "transfer", "polish", "camera")
}


def option_of(group: str) -> readers.Reader:
    return readers.one_of(*GROUPS[group])
