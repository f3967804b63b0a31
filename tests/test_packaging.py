"""That pyproject.toml keeps up with the tree. CI also runs the built wheel."""

import importlib.metadata
import json
import sys
import tomllib
from collections import Counter
from pathlib import Path

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
REQUIRED = {canonicalize_name(Requirement(line).name) for line in SETTINGS["project"]["dependencies"]}
EXTRAS = SETTINGS["project"]["optional-dependencies"]
OPTIONAL = {canonicalize_name(Requirement(line).name) for line in EXTRAS["dask"] + EXTRAS["deepmotion"] + EXTRAS["usd"]}


@pytest.fixture(scope="module")
def modules():
    return grimp.build_graph("vidanimator", include_external_packages=True, cache_dir=None).modules


def test_every_package_is_listed(modules):
    packages = {name.rpartition(".")[0] for name in modules if name.startswith("vidanimator.")}
    assert packages == set(SETTINGS["tool"]["setuptools"]["packages"])


def test_what_is_imported_is_what_is_required(modules):
    distributions = importlib.metadata.packages_distributions()
    outside = {name for name in modules if "." not in name} - sys.stdlib_module_names - {"vidanimator"}
    assert {canonicalize_name(distributions[name][0]) for name in outside} == REQUIRED | OPTIONAL


def test_every_requirement_has_its_licence_listed():
    listed = (ROOT / "docs" / "licences.md").read_text(encoding="utf-8").lower()
    assert [name for name in REQUIRED | OPTIONAL if f"`{name}`" not in listed] == []


def test_the_lock_file_names_no_registry():
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    assert all("integrity" in entry and "resolved" not in entry for name, entry in packages.items() if name)


def test_no_folder_has_too_many_files_to_take_in():
    folders = Counter(file.parent for top in ("src", "conf", "flows", "tasks") for file in (ROOT / top).rglob("*.py"))
    assert {folder: count for folder, count in folders.items() if count > 18} == {}
