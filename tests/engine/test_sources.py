"""The quick reading of imports, against grimp's parser."""

import pkgutil
import sys

import grimp
import pytest

import vidanimator.tasks
from vidanimator.engine.sources import LIBRARIES, code_of

MACHINERY = {"cached", "execution", "keys", "sources", "step"}
TASKS = sorted({module.name for module in pkgutil.iter_modules(vidanimator.tasks.__path__)} - MACHINERY)
INERT = {"jaxtyping", "dm", "filelock", "requests"}  # no release of these changes a result


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("vidanimator", include_external_packages=True, cache_dir=None)


@pytest.mark.parametrize("task", TASKS)
def test_a_key_covers_all_the_code_that_its_task_reaches(imports, task):
    module = f"vidanimator.tasks.{task}"
    reached = imports.find_upstream_modules(module) | {module}
    ours = {name for name in reached if name.startswith("vidanimator.")}
    packages = {name.rpartition(".")[0] for name in ours} - {"vidanimator"}
    code = code_of(module)
    assert set(code.modules) == ours | packages
    outside = reached - ours - sys.stdlib_module_names - INERT
    assert outside <= set(LIBRARIES), "add the new library to LIBRARIES"
    assert set(code.libraries) == {LIBRARIES[name] for name in outside}
    assert "absent" not in code.libraries.values()


def test_only_the_stages_that_use_a_network_depend_on_its_weights_or_on_torch():
    def uses_network(task):
        code = code_of(f"vidanimator.tasks.{task}")
        return "vidanimator.rigging/rig.npz" in code.assets

    assert {task for task in TASKS if uses_network(task)} >= {"weights", "character_axes"}
    for task in "detect", "capture_bvh", "pose_edits", "character_mesh", "weight_edits", "polish", "render":
        assert not uses_network(task) and "torch" not in code_of(f"vidanimator.tasks.{task}").libraries
