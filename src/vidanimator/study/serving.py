"""Starting the questionnaire's server."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from vidanimator.errors import InputError
from vidanimator.listening import listen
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
    listener = listen(port, host=host)
    with listener, closing(Responses(folder / RESPONSES_FILE, study)) as responses, suppress(KeyboardInterrupt):
        app = create_app(study, stimuli, responses)
        # No log of requests: it would tie participants' ids to their addresses.
        config = uvicorn.Config(app, log_level="error", access_log=False, timeout_graceful_shutdown=GRACE)
        announce(listener.getsockname()[1])
        uvicorn.Server(config).run([listener])
