"""A job that worker processes can import, and that kills its worker if it is named `fatal`."""

import os
import signal
from dataclasses import dataclass

from vidanimator.engine.batch.jobs import Outcome


@dataclass(frozen=True)
class Brittle:
    name: str
    needs: tuple = ()

    def is_stored(self):
        return False

    def run(self):
        if self.name == "fatal":
            os.kill(os.getpid(), signal.SIGKILL)
        return Outcome(self.name, quality={"process": os.getpid()})
