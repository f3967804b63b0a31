"""A worker would otherwise outlive a command that is killed, and keep its models in memory."""

import functools
import os
import threading
import time

POLL = 0.5  # seconds


@functools.cache
def end_with(parent: int) -> None:
    """End this process once `parent` has. On Windows an orphan keeps its parent's number, and is not ended."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(POLL)
        os._exit(1)  # the store is safe against that

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
