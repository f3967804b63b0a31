import subprocess
import sys

import pytest

from vidanimator.sample_files import sample_character

# Prints each loop that has to be compiled while the command runs.
WATCHED = """
from numba.core import event
from vidanimator.cli.main import main

with event.install_recorder("numba:compile") as compiled:
    main()
print("compiled:", sorted({each.data["dispatcher"].py_func.__name__ for _, each in compiled.buffer}))
"""


@pytest.mark.trial
def test_after_compile_the_first_demo_compiles_nothing(tmp_path, monkeypatch):
    def compiled_by(*arguments):
        command = [sys.executable, "-c", WATCHED, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()[-1]

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "numba"))
    assert "_seen_from" in compiled_by("rig", str(sample_character("flower")), "artifacts=other")
    subprocess.run([sys.executable, "-m", "vidanimator", "compile"], check=True)
    assert compiled_by("demo", "video.end=2") == "compiled: []"
