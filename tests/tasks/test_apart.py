import os

import pytest

from tests.listener import Listener
from vidanimator.errors import InputError
from vidanimator.tasks.apart import run_apart

TASK = """
import os
from vidanimator.errors import InputError

def run(reporter, wish):
    print("noise")
    reporter.warn("A warning.")
    if wish == "refuse":
        raise InputError("Bad input.")
    if wish == "die":
        os._exit(9)
    while wish == "go on":
        reporter.progress(0, 1)
    return os.getpid()
"""


@pytest.fixture(autouse=True)
def task(tmp_path, monkeypatch):
    (tmp_path / "wishes.py").write_text(TASK)
    monkeypatch.syspath_prepend(tmp_path)


def test_a_result_and_a_warning_come_from_another_process(listener):
    assert run_apart("wishes", listener, {"wish": "answer"}) not in (None, os.getpid())
    assert listener.warnings == ["A warning."]


@pytest.mark.parametrize(("wish", "kind", "words"), [("refuse", InputError, "Bad input"), ("die", OSError, "status 9")])
def test_a_failure_is_raised_here(listener, wish, kind, words):
    with pytest.raises(kind, match=words):
        run_apart("wishes", listener, {"wish": wish})


def test_a_report_of_progress_can_stop_it():
    class Impatient(Listener):
        def progress(self, done, total):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_apart("wishes", Impatient(), {"wish": "go on"})
