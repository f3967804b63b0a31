"""A task's `run` in a process of its own, where Python's lock is not shared with what this process is importing.

The two exchange pickles over the child's standard streams, and nothing else reads them.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

from vidanimator.engine.importing import IMPORTING, import_task
from vidanimator.errors import InputError
from vidanimator.reporting import Reporter


def run_apart(module: str, reporter: Reporter, arguments: Mapping[str, object]) -> object:
    """`multiprocessing` would run the caller's main script again in the child."""
    command, environment = (
        [sys.executable, "-P", "-m", __name__],
        {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # In a session of its own, Ctrl-C does not reach it. If this process is killed, it ends at its next report.
    with subprocess.Popen(command, env=os.environ | environment, start_new_session=True, **pipes) as child:
        assert child.stdin and child.stdout
        try:
            pickle.dump((module, dict(arguments)), child.stdin)
            child.stdin.close()
            while (message := pickle.load(child.stdout))[0] != "result":
                getattr(reporter, message[0])(*message[1:])
        except (EOFError, pickle.UnpicklingError):
            raise OSError(
                f"A process of this run died with status {child.wait()}, perhaps for want of memory"
            ) from None
        finally:
            child.kill()
    with IMPORTING:
        result = pickle.loads(message[1])
    if isinstance(result, Exception):
        raise result
    return result


class _Relay(Reporter):
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe

    def progress(self, done: int, total: int) -> None:
        self.send("progress", done, total)

    def warn(self, message: str) -> None:
        self.send("warn", message)

    def send(self, *message: Any) -> None:
        pickle.dump(message, self._pipe)
        self._pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    relay = _Relay(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # so that nothing that a library prints gets among the messages
    with suppress(EOFError, BrokenPipeError):
        module, arguments = pickle.load(sys.stdin.buffer)
        try:
            result = import_task(module).run(relay, **arguments)
        except (InputError, OSError) as error:
            result = error
        relay.send("result", pickle.dumps(result))
    os._exit(0)


if __name__ == "__main__":
    _serve()
