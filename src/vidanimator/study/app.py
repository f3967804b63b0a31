"""The questionnaire's web app. It may face the open internet, so it offers the page, the clips and two calls."""

import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, Field, StrictInt, StrictStr

from vidanimator.study.questionnaire import (
    MEASURES,
    OPEN_QUESTION,
    TOP_RATING,
    WORDING,
    Questionnaire,
    shuffled,
)
from vidanimator.study.responses import Responses, Sitting

PAGE = Path(__file__).parent / "static"
TEXT_LIMIT = 5000  # characters of one answer
REQUEST_LIMIT = 64 << 10  # bytes
PARTICIPANT = r"^[\w.@+-]{1,64}$"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".mp4": "video/mp4"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; media-src blob:",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Event(BaseModel):
    """Sending one twice does no harm, so the page repeats it until it is acknowledged."""

    participant: str = Field(pattern=PARTICIPANT)
    kind: Literal["start", "played", "unplayable", "answer", "finish"]
    about: str = ""  # a clip or a question
    value: StrictInt | Annotated[StrictStr, Field(max_length=TEXT_LIMIT)] = ""
    seconds: float = Field(0, ge=0, allow_inf_nan=False)
    given: float = Field(default_factory=time.time, ge=0, allow_inf_nan=False)  # Unix time, by the server's clock


def create_app(study: Questionnaire, stimuli: Path, responses: Responses) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
        if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > REQUEST_LIMIT:
            return JSONResponse({"detail": "The request is too long, or does not state its length."}, 413)
        response = await handle(request)
        # Back and Forward reuse even a "no-cache" reply, which would show a participant's answers as they once were.
        response.headers.update(_HEADERS | {"Cache-Control": "no-store" if "/api/" in request.url.path else "no-cache"})
        return response

    @app.exception_handler(RequestValidationError)
    def refuse(request: Request, error: RequestValidationError) -> Response:
        bad_id = any("participant" in fault["loc"] for fault in error.errors())
        remedy = "The id in this link may have up to 64 letters, digits and . @ + _ -"
        return JSONResponse({"detail": remedy if bad_id else "The request cannot be read."}, 422)

    @app.get("/api/sitting")
    def sitting(participant: Annotated[str, Query(pattern=PARTICIPANT)]) -> dict[str, Any]:
        with responses.holding(participant) as done:
            open_sitting = done if done and not done.finished_at else None
            progress = {
                "started": bool(done),
                "finished": bool(done and done.finished_at),
                "plays": open_sitting.plays if open_sitting else {},
                "answers": open_sitting.answers if open_sitting else {},
            }
            return {"study": _blind(study, participant), "progress": progress, "now": time.time()}

    @app.post("/api/events", status_code=204)
    def record(event: Event) -> None:
        with responses.holding(event.participant) as done:
            _record(event, done, study, responses)

    files = {"/": PAGE / "index.html"} | {f"/{file.name}": file for file in PAGE.iterdir() if file.suffix in _TYPES}
    for route, file in (files | {f"/clips/{clip.id}.mp4": stimuli / f"{clip.id}.mp4" for clip in study.clips}).items():
        app.get(route)(_sender(file))
    return app


def _sender(file: Path) -> Callable[[], Response]:
    def send() -> Response:
        if not file.is_file():
            raise HTTPException(404)
        return FileResponse(file, media_type=_TYPES[file.suffix])

    return send


def _blind(study: Questionnaire, participant: str) -> dict[str, Any]:
    """What the page needs, in this participant's own order, and nothing of methods or cases."""
    return {
        "title": study.title,
        "consent": study.consent,
        "wording": WORDING | study.wording,
        "background": [asked.model_dump() | {"id": asked.id} for asked in study.background],
        "clips": shuffled([clip.id for clip in study.clips], study.seed, "clips", participant.lower()),
        "measures": shuffled(MEASURES, study.seed, "measures", participant.lower()),
        "top": TOP_RATING,
        "limit": TEXT_LIMIT,
    }


def _record(event: Event, done: Sitting | None, study: Questionnaire, responses: Responses) -> None:
    if event.kind == "start":
        responses.start(event.participant)
    elif not done:
        raise HTTPException(409, "This participant has not started.")
    elif done.finished_at:
        if event.kind != "finish":
            raise HTTPException(409, "This participant has already finished.")
    elif event.kind == "finish":
        ratings = study.ratings().items()
        if any(done.plays.get(clip.id, True) and name not in done.answers for name, (clip, _, _) in ratings):
            raise HTTPException(409, "Some clips are not rated yet.")
        responses.finish(done.participant)
    elif event.kind == "answer":
        _check_answer(event, done, study)
        responses.answer(done.participant, event.about, event.value, event.seconds, event.given)
    elif event.about not in [clip.id for clip in study.clips]:
        raise HTTPException(409, "The study has no such clip.")
    elif not done.plays.get(event.about):  # ratings stand once the clip has been seen whole
        responses.note_play(done.participant, event.about, event.kind == "played")


def _check_answer(event: Event, done: Sitting, study: Questionnaire) -> None:
    value, background = event.value, {asked.id: asked for asked in study.background}
    if rated := study.ratings().get(event.about):
        if not done.plays.get(rated[0].id):
            raise HTTPException(409, "That clip has not played, so it cannot be rated.")
        valid = value in range(TOP_RATING + 1)
    elif asked := background.get(event.about):
        valid = isinstance(value, str) and asked.accepts(value)
    else:
        valid = event.about == OPEN_QUESTION and isinstance(value, str)
    if not valid:
        raise HTTPException(422, "That is not an answer to a question of this study.")
