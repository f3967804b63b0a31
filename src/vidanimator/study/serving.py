"""Starting the questionnaire's server."""

import socket
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from vidanimator.errors import InputError
from vidanimator.study.app import create_app
from vidanimator.study.questionnaire import RESPONSES_FILE, STIMULI_FOLDER, read_questionnaire
from vidanimator.study.responses import Responses

GRACE = 2  # seconds that open requests get to finish


def serve_study(folder: Path, host: str, port: int, announce: Callable[[int], None]) -> None:
    """Until Ctrl-C. `announce` gets the port once requests to it will be answered."""
    study, stimuli = read_questionnaire(folder), folder / STIMULI_FOLDER
    for clip in study.clips:
        if not (stimuli / f"{clip.id}.mp4").is_file():
            raise InputError(f"{stimuli / clip.id}.mp4 is missing; run `vidanimator study build` again.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise InputError(f"Port {port} on {host} cannot be used ({error}); choose another --port or --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    with listener, closing(Responses(folder / RESPONSES_FILE, study)) as responses, suppress(KeyboardInterrupt):
        app = create_app(study, stimuli, responses)
        # No log of requests: it would tie participants' ids to their addresses.
        config = uvicorn.Config(app, log_level="error", access_log=False, timeout_graceful_shutdown=GRACE)
        announce(listener.getsockname()[1])
        uvicorn.Server(config).run([listener])
