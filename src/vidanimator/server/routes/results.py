"""Routes that give the page what it draws, and the user what they came for."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from starlette.background import BackgroundTask
from starlette.responses import FileResponse

from vidanimator.conf.schema.project import OUTPUT_FILES
from vidanimator.formats.mesh.pieces import merge
from vidanimator.render.settings import SceneSettings
from vidanimator.server.routes import payloads
from vidanimator.server.routes.access import Open, offered, offered_file
from vidanimator.server.session.studio import Studio
from vidanimator.tasks.preview import PREVIEW_FILE

MP4, GLB = "video/mp4", "model/gltf-binary"

routes = APIRouter()


@routes.get("/human")
def human_body() -> payloads.HumanBody:
    return payloads.human_body()


@routes.get("/source/{key}")
def source(studio: Open, key: str) -> FileResponse:
    """Browsers go by a video's contents, so one type serves for all, and none is ever taken for a page."""
    with studio.news:
        if not (shown := studio.source) or shown.key != key or not shown.aspect:
            raise HTTPException(404, "That is not this project's video.")
        return FileResponse(studio.project.video.file, media_type=MP4)


@routes.get("/preview/{key}")
def preview(studio: Open, key: str) -> FileResponse:
    return FileResponse(offered_file(studio, key, "preview", PREVIEW_FILE), media_type=MP4)


@routes.get("/people/{key}")
def people(studio: Open, key: str) -> list[payloads.Sighting]:
    return payloads.sightings(offered(studio, key, "people").load(), Path("the video"))


@routes.get("/motion/{key}")
def motion(studio: Open, key: str) -> payloads.HumanMotion:
    return payloads.human_motion(offered(studio, key, "human", "captured").load(), studio.project.video.has_no_camera)


@routes.get("/animation/{key}")
def animation(studio: Open, key: str) -> payloads.CharacterMotion:
    scene = SceneSettings(finds_front=studio.project.video.has_no_camera)
    entry = offered(studio, key, "animation", "unedited", "staged")
    is_changed = bool(studio.project.character.color) or ("staged", key) in studio.offered
    return payloads.character_motion(entry.load(), scene, is_changed)


@routes.get("/shape/{key}")
def shape(studio: Open, key: str) -> payloads.Shape:
    return payloads.shape(offered(studio, key, "character").load())


@routes.get("/parts/{key}")
def parts(studio: Open, key: str) -> payloads.Parts:
    return payloads.parts(offered(studio, key, "rig", "predicted").load())


@routes.get("/pivots/{character}/{key}")
def pivots(studio: Open, character: str, key: str) -> payloads.Pivots:
    height = offered(studio, character, "character").load().height
    return payloads.pivots(offered(studio, key, "actor", "bound").load(), height)


@routes.get("/bones/{key}")
def bones(studio: Open, key: str) -> list[str]:
    """The names of the character's own joints. It may have none."""
    own = offered(studio, key, "own_rig").load()
    return [name for name, node in zip(own.names, own.nodes, strict=True) if node >= 0] if own else []


@routes.get("/roles/{key}")
def roles(studio: Open, key: str) -> dict[str, str]:
    """The joint that was found for each role, if the rig was kept."""
    actor = offered(studio, key, "bound").load()
    if not (actor and actor.kept):
        return {}
    return {role: actor.skeleton.names[actor.skeleton.index(role)] for role in actor.skeleton.roles if role}


@routes.get("/model/{key}")
def model(studio: Open, key: str) -> Response:
    character = offered(studio, key, "character").load()
    return glb_reply(studio, lambda file: payloads.write_model(character.mesh, file))


@routes.get("/parted/{animation}")
def parted_model(studio: Open, animation: str) -> Response:
    mesh = merge([actor.mesh for actor in offered(studio, animation, "animation", "unedited", "staged").load().actors])
    return glb_reply(studio, lambda file: payloads.write_model(mesh, file))


@routes.get("/standing/{key}")
def standing(studio: Open, key: str) -> payloads.Standing:
    return payloads.standing(offered(studio, key, "character").load())


@routes.get("/downloads/{output}/{key}")
def download(studio: Open, output: str, key: str) -> FileResponse:
    if output not in OUTPUT_FILES:
        raise HTTPException(404, "There is no such format.")
    file = offered_file(studio, key, output, OUTPUT_FILES[output])
    studio.refresh()
    if studio.results.get(output) != offered(studio, key, output):
        raise HTTPException(409, "The project or one of its files has changed since; ask for the download again.")
    if file.is_file():
        return FileResponse(file, filename=file.name)
    folder = Path(tempfile.mkdtemp(dir=studio.store.scratch))
    archive = Path(shutil.make_archive(str(folder / file.name), "zip", file.parent, file.name))
    return FileResponse(archive, filename=archive.name, background=BackgroundTask(shutil.rmtree, folder))


def glb_reply(studio: Studio, write: Callable[[Path], None]) -> Response:
    with tempfile.TemporaryDirectory(dir=studio.store.scratch) as folder:
        write(file := Path(folder) / "mesh.glb")
        return Response(file.read_bytes(), media_type=GLB)
