"""Routes for the project as a whole: its state, settings, history and jobs."""

from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, HTTPException
from scipy.spatial.transform import Rotation

from vidanimator.conf.schema.project import OUTPUT_FILES, Project
from vidanimator.edits.reach import HINGES
from vidanimator.errors import InputError
from vidanimator.formats.mesh_files import MESH_SUFFIXES
from vidanimator.model.axes import NO_TURN, ORIENTATIONS, nearest_stance, stance_rotation
from vidanimator.model.human.joints import ALL_JOINTS, ALL_PARENTS, JOINTS
from vidanimator.model.roles import FINGERS
from vidanimator.project import checks
from vidanimator.project.overrides import read_overrides
from vidanimator.project.settings import Unresolved
from vidanimator.render.settings import ASPECTS, BACKDROP_SUFFIXES, CAMERAS, SCENES
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, STOCK_MOTIONS
from vidanimator.server.messages import SETTABLE, Catalogue, SettingsChange, State
from vidanimator.server.routes.access import Open
from vidanimator.server.session.board import EXPORT
from vidanimator.server.session.inputs.unpacking import UPLOAD_LIMIT
from vidanimator.server.session.listing import plain_name
from vidanimator.server.session.state import describe
from vidanimator.server.session.wording import for_the_page

LONGEST_WAIT = 10.0  # seconds for which a request for news is held

routes = APIRouter()


@routes.get("/catalogue")
def catalogue() -> Catalogue:
    return Catalogue(
        joints=list(JOINTS),
        fingers=list(FINGERS),
        parents=list(ALL_PARENTS),
        plain_names=[plain_name(joint) for joint in ALL_JOINTS],
        hinges={role: list(hinge) for role, hinge in HINGES.items()},
        sample_video=SAMPLE_VIDEO.stem,
        stock_motions=list(STOCK_MOTIONS),
        sample_characters=list(SAMPLE_CHARACTERS),
        mesh_suffixes=list(MESH_SUFFIXES),
        backdrop_suffixes=list(BACKDROP_SUFFIXES),
        upload_limit=UPLOAD_LIMIT,
        scenes=list(SCENES),
        cameras=list(CAMERAS),
        aspects=list(ASPECTS),
        formats={output: for_the_page(checks.missing_tool(output) or "") or None for output in OUTPUT_FILES},
    )


@routes.get("/state")
def state(studio: Open, epoch: str = "", revision: int = 0) -> State:
    """Answers as soon as the state is not the one that the page already has."""
    studio.wait(epoch, revision, LONGEST_WAIT)
    return describe(studio)


@routes.patch("/settings")
def change_settings(studio: Open, change: SettingsChange) -> State:
    values = read_overrides(change.values)
    if any(isinstance(value, Unresolved) for value in values.values()):
        raise InputError("A reference cannot be set from the studio; set it in the project file.")
    if unknown := values.keys() - SETTABLE:  # the keys as read, since `scene` can stand for `scene.path`
        raise HTTPException(400, f"{min(unknown)} cannot be set from the studio; set it in the project file.")

    def check(project: Project) -> None:
        if any(key.startswith("video.") for key in values):
            checks.check_times(replace(project, patches=()))

    if values.keys() & {"character.up", "character.forward", "character.turn"}:
        values["character.guessed_for"] = None
    with studio.editing() as draft:
        draft.change(change.label, values, check)
    return describe(studio)


@routes.post("/character/turn")
def turn_character(studio: Open, axis: Literal["x", "y", "z"], quarters: int) -> State:
    """Turn the character as it is shown, by quarter turns about one of the world's axes."""
    with studio.editing() as draft:
        stated, shown = studio.project.character, studio.results.get("character")
        if (stated.up, stated.forward) not in ORIENTATIONS:
            if shown is None:
                raise InputError("The character is still being read; turn it once it shows.")
            stated = shown.load()
        rotation = stance_rotation(stated.up, stated.forward, stated.turn or NO_TURN)
        up, forward, turn = nearest_stance(
            Rotation.from_euler(axis, 90 * quarters, degrees=True).as_matrix() @ rotation
        )
        chosen = {"up": up, "forward": forward, "turn": turn if any(turn) else None, "guessed_for": None}
        draft.change("Turn the character", {f"character.{key}": value for key, value in chosen.items()})
    return describe(studio)


@routes.post("/history/{direction}")
def travel(studio: Open, direction: Literal["undo", "redo"]) -> State:
    with studio.editing() as draft:
        draft.undo() if direction == "undo" else draft.document.redo()
    return describe(studio)


@routes.post("/jobs/{name}/{action}")
def command_job(studio: Open, name: str, action: Literal["start", "cancel"]) -> State:
    if name.startswith(EXPORT) and name.removeprefix(EXPORT) not in OUTPUT_FILES:
        raise HTTPException(404, "There is no such format.")
    studio.start(name) if action == "start" else studio.cancel(name)
    return describe(studio)
