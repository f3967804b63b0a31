"""A Prefect server that only this process can use, and that ends with it, however it ends.

It has a process of its own, so that its seconds of imports pass on another core, and not under this one's lock.
"""

import functools
import os
import secrets
import subprocess
import sys
import weakref
from pathlib import Path

from vidanimator.listening import LOOPBACK

PROGRAM = "vidanimator.engine.servers.private_app"
_SETTINGS = {
    "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///:memory:",
    "PREFECT_SERVER_API_MAX_PARAMETER_SIZE": "0",  # no limit: a project may have thousands of patches
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
}


class PrivateServer:
    """It begins to start at once. It has these Prefect `settings`, and none of the user's."""

    def __init__(self, home: Path, settings: dict[str, str]) -> None:
        self.password = f"vidanimator:{secrets.token_hex()}"  # other users and web pages reach loopback too
        environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("PREFECT_")}
        environment |= settings | _SETTINGS
        environment |= {"PREFECT_HOME": str(home), "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-W", "ignore", "-m", PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
            # Ctrl-C is for this process, which may go on after it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        print(self.password, file=self._process.stdin, flush=True)
        weakref.finalize(self, _end, self._process, os.getpid())

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @functools.cached_property
    def url(self) -> str:
        """Waits until it can answer."""
        assert self._process.stdout
        if not (port := self._process.stdout.readline().strip()):
            raise OSError(f"Prefect's server ended with code {self._process.wait()} as it started")
        return f"http://{LOOPBACK}:{port}"


def _end(process: "subprocess.Popen[str]", owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        with process:
            process.kill()
