"""Routes that give the project its video, its character and a backdrop."""

import shutil
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse

from vidanimator.limits import LONGEST_CLIP
from vidanimator.project.settings import keys_of
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, STOCK_MOTIONS, sample_character, stock_motion
from vidanimator.server.messages import State, Upload
from vidanimator.server.routes.access import Open
from vidanimator.server.session.inputs.media import (
    accept_backdrop,
    accept_character,
    accept_source,
    kept_uploads,
    staging_folder,
)
from vidanimator.server.session.inputs.source import describe_file
from vidanimator.server.session.inputs.trials import Slot, Trial
from vidanimator.server.session.inputs.unpacking import safe_name
from vidanimator.server.session.state import describe
from vidanimator.server.session.studio import Studio

_SAMPLES = {("video", SAMPLE_VIDEO.stem): SAMPLE_VIDEO} | {
    ("character", name): sample_character(name) for name in SAMPLE_CHARACTERS
}

routes = APIRouter()


@routes.put("/uploads/{slot}")
async def upload(
    studio: Open, slot: Literal[Slot, "backdrop"], name: str, request: Request, bundled: bool = False
) -> State:
    """The body is the file's bytes. A character of several files is `bundled` by the page, as a zip."""
    with staging_folder(studio.document.folder) as staging:
        try:
            with (file := staging / safe_name(name)).open("wb") as sink:
                async for chunk in request.stream():
                    sink.write(chunk)
        except ClientDisconnect:
            raise HTTPException(400, "The upload was cancelled.") from None
        if slot == "backdrop":
            return await run_in_threadpool(_use_backdrop, studio, file)
        return await run_in_threadpool(_adopt, studio, slot, file, bundled)


@routes.get("/uploads")
def earlier_uploads(studio: Open) -> list[Upload]:
    """Those that the project does not use now, latest first."""
    with studio.news:
        used = studio.project.video.path, studio.project.character.path
    return [upload for upload, path in kept_uploads(studio.document.folder) if path not in used]


@routes.post("/uploads/{upload}")
def choose_upload(studio: Open, upload: str) -> State:
    """Its id only picks among the files that are there, and is never part of a path."""
    for kept, path in kept_uploads(studio.document.folder):
        if kept.id == upload:
            return _use(studio, kept.slot, path)
    raise HTTPException(404, "That file is no longer in the project's folder; upload it again.")


@routes.get("/samples/{slot}/{name}")
def sample(slot: Slot, name: str) -> FileResponse:
    return FileResponse(_sample(slot, name))


@routes.post("/samples/{slot}/{name}")
def choose_sample(studio: Open, slot: Slot, name: str) -> State:
    """It is copied, so that the project's folder holds all that the project needs. A stock motion is only named."""
    if slot == "video" and name in STOCK_MOTIONS:
        return _use(studio, slot, stock_motion(name))
    with staging_folder(studio.document.folder) as staging:
        return _adopt(studio, slot, Path(shutil.copy(_sample(slot, name), staging)))


def _sample(slot: Slot, name: str) -> Path:
    if (slot, name) not in _SAMPLES:
        raise HTTPException(404, "There is no such sample.")
    return _SAMPLES[slot, name]


def _adopt(studio: Studio, slot: Slot, file: Path, bundled: bool = False) -> State:
    return _use(studio, slot, accept_source(file) if slot == "video" else accept_character(file, bundled))


def _use_backdrop(studio: Studio, file: Path) -> State:
    settings = dict.fromkeys(keys_of("scene")) | {"scene.path": accept_backdrop(file)}
    with studio.editing() as draft:
        draft.change(f"Use {file.name}", settings)
    return describe(studio)


def _use(studio: Studio, slot: Slot, path: Path) -> State:
    is_long = slot == "video" and describe_file(path).duration > LONGEST_CLIP
    with studio.editing() as draft:
        draft.use(Trial(slot, path, {"video.end": LONGEST_CLIP} if is_long else {}))
    return describe(studio)
