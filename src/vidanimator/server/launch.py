"""Starting and stopping the studio's server."""

import gc
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn

from vidanimator.engine.servers.connection import prefect_api
from vidanimator.engine.store.lease import open_store
from vidanimator.errors import InputError
from vidanimator.listening import LOOPBACK, listen
from vidanimator.project.checks import check_folder
from vidanimator.server.app import PAGE, create_app
from vidanimator.server.session.document import Document
from vidanimator.server.session.studio import Studio
from vidanimator.tasks.capture import capture
from vidanimator.tasks.detect import detect
from vidanimator.tasks.polish import polish
from vidanimator.tasks.weights import weights

USUAL_PORT = 8750
FIRST_TASKS = (detect, weights, capture, polish)
GRACE = 1  # seconds that open requests get to finish


class Server(uvicorn.Server):
    def __init__(self, studio: Studio) -> None:
        # Prefect takes over the process's logging, so faults are printed where they are caught.
        quiet: dict[str, Any] = {"log_config": None, "log_level": "critical"}
        super().__init__(uvicorn.Config(create_app(studio), lifespan="off", timeout_graceful_shutdown=GRACE, **quiet))
        self._studio = studio

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._studio.close()  # which answers the pages that are waiting for news
        await super().shutdown(sockets)


def serve(file: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Until Ctrl-C. `announce` gets the address once requests to it will be answered."""
    if not (PAGE / "index.html").is_file():
        raise InputError(f"{PAGE} does not hold the studio's page; install VidAnimator again, which builds it.")
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{file} is not a project file; give one that ends in .yaml, and upload the rest in the page.")
    check_folder(file.parent, "vidanimator studio ")
    document = Document(file)
    artifacts = document.project.artifacts
    check_folder(artifacts, "artifacts: ")
    with listen(port, USUAL_PORT) as listener, open_store(artifacts) as store:
        threading.Thread(target=_warm_up, args=[store.scratch], daemon=True).start()
        server = Server(Studio(document, store))
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        server.run([listener])


def _warm_up(scratch: Path) -> None:
    """Start Prefect and load the libraries while the user looks for their files."""
    with suppress(InputError), prefect_api(scratch):  # the first job reports a server that does not answer
        for task in FIRST_TASKS:
            task.import_libraries()
        gc.freeze()  # or a full collection would go through all of its objects, in the middle of an edit
