"""Routes that give the project its video and its character."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse

from vidanimator.edits.patches import MotionPatch, RigPatch
from vidanimator.flows.partial import file_stamp
from vidanimator.model.limits import LONGEST_CLIP
from vidanimator.project.settings import Settings
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, sample_character
from vidanimator.server.messages import State
from vidanimator.server.routes.access import Open
from vidanimator.server.session.media import accept_character, accept_source, safe_name, staging_folder
from vidanimator.server.session.source import describe_file
from vidanimator.server.session.state import describe
from vidanimator.server.session.studio import Studio
from vidanimator.server.session.work import whole_project

Slot = Literal["video", "character"]
_SAMPLES = {("video", SAMPLE_VIDEO.stem): SAMPLE_VIDEO} | {
    ("character", name): sample_character(name) for name in SAMPLE_CHARACTERS
}
# What was set for one file and would be wrong for another.
_OWN_KEYS = {
    "video": ("video.start", "video.end", "video.person", "video.joints", "render.layout"),
    "character": ("character.up", "character.forward"),
}
_OWN_PATCHES = {"video": MotionPatch, "character": RigPatch}

routes = APIRouter()


@routes.put("/uploads/{slot}")
async def upload(studio: Open, slot: Slot, name: str, request: Request) -> State:
    """The body is the file's bytes. A character of several files comes as a zip."""
    with staging_folder(studio.document.folder) as draft:
        try:
            with (file := draft / safe_name(name)).open("wb") as sink:
                async for chunk in request.stream():
                    sink.write(chunk)
        except ClientDisconnect:
            raise HTTPException(400, "The upload was cancelled.") from None
        return await run_in_threadpool(_adopt, studio, slot, file)


@routes.get("/samples/{slot}/{name}")
def sample(slot: Slot, name: str) -> FileResponse:
    return FileResponse(_sample(slot, name))


@routes.post("/samples/{slot}/{name}")
def choose_sample(studio: Open, slot: Slot, name: str) -> State:
    """It is copied, so that the project's folder holds all that the project needs."""
    with staging_folder(studio.document.folder) as draft:
        return _adopt(studio, slot, Path(shutil.copy(_sample(slot, name), draft)))


def _sample(slot: Slot, name: str) -> Path:
    if (slot, name) not in _SAMPLES:
        raise HTTPException(404, "There is no such sample.")
    return _SAMPLES[slot, name]


def _adopt(studio: Studio, slot: Slot, file: Path) -> State:
    path = accept_source(file) if slot == "video" else accept_character(file)

    def changed(settings: Settings) -> Settings:
        if settings.get(f"{slot}.path") == path:
            return settings
        patches = tuple(
            replace(listed, enabled=False) if isinstance(listed.patch, _OWN_PATCHES[slot]) else listed
            for listed in settings.get("patches", ())
        )
        settings = settings | dict.fromkeys(_OWN_KEYS[slot]) | {f"{slot}.path": path, "patches": patches}
        if slot == "video" and describe_file(path, file_stamp(path)).duration > LONGEST_CLIP:
            settings["video.end"] = LONGEST_CLIP
        whole_project(settings)
        return settings

    with studio.editing() as document:
        document.change(f"Use {path.name}", changed)
    return describe(studio)
