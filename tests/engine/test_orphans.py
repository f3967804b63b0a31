import os
import subprocess
import sys

import pytest

WORKER = "from vidanimator.engine.batch.orphans import end_with; import time; end_with({}); print(); time.sleep(600)"
PARENT = f"import os, subprocess, sys; subprocess.run([sys.executable, '-uc', {WORKER!r}.format(os.getpid())])"


@pytest.mark.skipif(os.name != "posix", reason="an orphan keeps its parent's number")
def test_a_worker_ends_once_its_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline()
        parent.kill()
        assert parent.communicate(timeout=30) == (b"", None)  # the worker holds this pipe for as long as it lives
