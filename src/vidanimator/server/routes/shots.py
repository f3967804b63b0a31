"""Routes for the preview of the film: its scene, its camera and its layout, as the renderer will have them."""

import threading
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from starlette.responses import FileResponse

from vidanimator.formats.gltf.writer import write_mesh_glb
from vidanimator.render import shot as shots
from vidanimator.render.footage.layouts import Box
from vidanimator.render.looks import Look
from vidanimator.render.settings import IMAGE_SUFFIXES
from vidanimator.server.messages import Message
from vidanimator.server.routes import payloads
from vidanimator.server.routes.access import Open, offered, offered_file
from vidanimator.server.routes.results import MP4, glb_reply
from vidanimator.server.session.studio import Studio
from vidanimator.tasks.render import PLATE_FILE

routes = APIRouter()
# A page asks for a shot and its set at once, and building the set takes a second.
_PLANNING = threading.Lock()
_planned: dict[str, shots.Shot] = {}


class Shot(Message):
    size: float  # metres: the largest character's largest extent
    picture: tuple[int, int]  # pixels
    quarters: int  # counter-clockwise quarter turns that stand the whole picture up
    characters: Box  # their pane
    source: Box | None
    windows: payloads.Floats | None  # frames; the left, top, width and height of the source that its pane shows
    backdrop: Literal["source", "image", "video"] | None
    look: Look
    field_of_view: float  # degrees, from top to bottom
    eyes: list[list[float]]
    targets: list[list[float]]
    ups: list[list[float]]


@routes.get("/shot/{animation}")
def shot(studio: Open, animation: str) -> Shot:
    planned = _plan(studio, animation)
    layout, file = planned.layout, planned.backdrop and planned.backdrop.file
    kind = "source" if file == studio.project.video.path else "image" if file and _is_image(file.suffix) else "video"
    return Shot.model_validate(
        planned.staging.describe()
        | {"picture": layout.picture, "characters": layout.characters, "source": layout.source}
        | {"windows": None if planned.windows is None else payloads.floats(planned.windows), "backdrop": file and kind}
        | {"quarters": planned.picture_quarters}
    )


@routes.get("/set/{animation}")
def built_set(studio: Open, animation: str) -> Response:
    mesh = _plan(studio, animation).staging.set_mesh()
    return Response(status_code=204) if mesh is None else glb_reply(studio, lambda file: write_mesh_glb(mesh, file))


@routes.get("/backdrop/{staging}")
def backdrop(studio: Open, staging: str) -> FileResponse:
    """Browsers go by the contents, so neither type is ever taken for a page. `staging` only keeps caches apart."""
    if not (file := studio.project.render_settings().scene.backdrop) or not file.is_file():
        raise HTTPException(404, "The project has no backdrop.")
    return FileResponse(file, media_type="image/png" if _is_image(file.suffix) else MP4)


@routes.get("/plate/{key}")
def plate(studio: Open, key: str) -> FileResponse:
    return FileResponse(offered_file(studio, key, "plate", PLATE_FILE), media_type=MP4)


def _is_image(suffix: str) -> bool:
    return suffix.lower() in IMAGE_SUFFIXES


def _plan(studio: Studio, animation: str) -> shots.Shot:
    with studio.news:
        settings, video, results = studio.project.render_settings(), studio.project.video, studio.results
    people = [entry for name, entry in results.items() if name.startswith("person")]
    people = people or [results[name] for name in ["captured"] if name in results]
    with _PLANNING:
        entry = offered(studio, animation, "animation", "staged")
        if (key := repr([animation, settings, video])) not in _planned:
            if (performance := entry.load()).projection is None and studio.project.is_in_video:
                raise HTTPException(409, "The scene has changed since.")
            source = shots.Source(video.file if video.is_video else None, tuple(each.load() for each in people))
            _planned.clear()
            _planned[key] = shots.plan_shot(performance, settings, source)
        return _planned[key]
