"""The quick reading of source, against parsers."""

import ast
import importlib
import pkgutil
import re
import sys
from itertools import chain
from pathlib import Path

import grimp
import pytest

import vidanimator.tasks
from vidanimator.engine.code import LIBRARIES, code_of, without_prose
from vidanimator.engine.task import CachedTask

MODULES = [each.name for each in pkgutil.iter_modules(vidanimator.tasks.__path__, "vidanimator.tasks.")]
TASKS = {
    task.name: code_of(module, task.name)
    for module in MODULES
    for task in vars(importlib.import_module(module)).values()
    if isinstance(task, CachedTask)
}
# No release of these changes a result.
INERT = {"jaxtyping", "dm", "filelock", "flatbuffers", "llvmlite", "requests", "tenacity", "xxhash"}


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("vidanimator", include_external_packages=True, cache_dir=None)


@pytest.mark.parametrize("task", TASKS)
def test_a_key_covers_all_the_code_that_its_task_reaches(imports, task):
    code = TASKS[task]
    ours = [name for name in code.imports if name.startswith("vidanimator.")]
    reached = set(ours).union(*map(imports.find_upstream_modules, ours))
    assert ours and {name for name in reached if name.startswith("vidanimator.")} <= set(code.modules)
    outside = {name for name in reached if not name.startswith("vidanimator")} - sys.stdlib_module_names - INERT
    assert outside <= set(LIBRARIES), "add the new library to LIBRARIES"
    assert set(code.libraries) >= {LIBRARIES[name] for name in outside}
    assert "absent" not in code.libraries.values()


def test_a_key_covers_no_other_stage():
    def users(module):
        return {task for task, code in TASKS.items() if any(name.startswith(module) for name in code.modules)}

    assert users("vidanimator.render") == {"render", "render_stimulus"}
    assert users("vidanimator.formats.bvh.writer") == {"export_bvh"}
    assert not users("vidanimator.conf") and not users("vidanimator.project")


def test_only_the_stages_that_use_a_network_depend_on_its_weights_or_on_torch():
    users = {task for task, code in TASKS.items() if any(name.endswith("/rig.npz") for name in code.assets)}
    assert users == {"weights", "keep_rig", "learned_transfer", "capture_sequence"}
    assert any(name.endswith("/lifter.npz") for name in TASKS["capture"].assets)
    for task in "detect", "capture_bvh", "pose_edits", "load_mesh", "weight_edits", "rebind_skin", "polish", "render":
        assert "torch" not in TASKS[task].libraries


def test_a_key_leaves_out_prose_and_nothing_else():
    def statements(source):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                node.body = node.body[ast.get_docstring(node) is not None :]
        return ast.dump(tree)

    root = Path(__file__).parents[2]
    for file in chain(*((root / folder).rglob("*.py") for folder in ("src", "conf", "tasks"))):
        source = file.read_text(encoding="utf-8")
        # A body that was only a docstring needs another.
        bare = re.sub(r"(?m)^( *)(?:class|def) .*:$(?!\n\1 )", r'\g<0> ""', without_prose(source))
        assert statements(bare) == statements(source), file
    plain = 'def f():\n    return """a\n\n  # b"""\n'
    wordy = (
        '# Hello.\n"""Say."""\n\n# it\'s\ndef f():\n    """Two\n\n    "lines"."""\n    return """a\n\n  # b"""  # c\n'
    )
    assert without_prose(wordy) == without_prose(plain) == f"\n{plain}"
