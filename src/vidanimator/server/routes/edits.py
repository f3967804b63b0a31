"""Routes that add, change and remove patches. Each acts on the list as it is now, whatever a page has seen."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from fastapi import APIRouter, HTTPException

from vidanimator.conf.schema import readers
from vidanimator.conf.schema.patches import PatchConfig, read_patch
from vidanimator.edits.mirror import mirror_motion_patch
from vidanimator.edits.patches import MotionPatch, RigPatch
from vidanimator.errors import InputError
from vidanimator.model.human.joints import JOINTS
from vidanimator.model.roles import twin_role
from vidanimator.project.checks import TIME_SLACK
from vidanimator.project.output.atomic_files import Files
from vidanimator.server.messages import EditChange, JointMove, MotionEdit, Relabelling, State
from vidanimator.server.routes.access import Open
from vidanimator.server.routes.merging import Patches, with_patch
from vidanimator.server.routes.rig_edits import RigEditor
from vidanimator.server.session.listing import patch_ids, title
from vidanimator.server.session.state import describe
from vidanimator.server.session.studio import Studio

routes = APIRouter(prefix="/edits")


@routes.post("/motion")
def edit_motion(studio: Open, edit: MotionEdit) -> State:
    patch: Any = _read(edit.patch.model_dump(exclude_none=True)).patch
    with studio.editing():
        if not isinstance(patch, MotionPatch) or not (source := studio.source):
            raise InputError("Only a motion that has been captured can be edited this way.")
        if max(patch.moments, default=0) > source.duration + TIME_SLACK:
            raise InputError(f"{source.name} ends at {source.duration:.2f} s; choose an earlier frame.")
        _add(studio, [patch, mirror_motion_patch(patch)] if edit.both_sides and _is_sided(patch) else [patch])
    return describe(studio)


@routes.post("/weights")
def relabel(studio: Open, edit: Relabelling) -> State:
    editor = _editor(studio, edit.character)
    points = editor.checked(edit.points)
    if edit.part is None:
        patches, label = editor.copy_other_side(points), "Copy the other side"
    else:
        patches, label = editor.relabel(points, _joint(edit.part), edit.both_sides), None
    with studio.editing():
        _add(studio, patches, editor.files, label)
    return describe(studio)


@routes.post("/joints")
def move_joint(studio: Open, edit: JointMove) -> State:
    editor = _editor(studio, edit.character)
    patch = editor.move_joint(_joint(edit.joint), np.array(edit.position))
    with studio.editing():
        _add(studio, [patch, editor.mirrored(patch)] if edit.both_sides and _is_sided(patch) else [patch])
    return describe(studio)


@routes.post("/{edit}/mirror")
def mirror_edit(studio: Open, edit: str) -> State:
    with studio.editing():
        patch = studio.document.project.patches[_index(studio, edit)].patch
        if isinstance(patch, RigPatch):
            editor = _editor(studio)
            _add(studio, [editor.mirrored(patch)], editor.files)
        else:
            _add(studio, [mirror_motion_patch(patch)])
    return describe(studio)


@routes.patch("/{edit}")
def change_edit(studio: Open, edit: str, change: EditChange) -> State:
    with studio.editing():
        patches, index = studio.document.project.patches, _index(studio, edit)
        listed, verb = patches[index], "Fade"
        if change.blend is not None:
            listed = _read(listed.given() | {"blend": change.blend})
        if change.enabled is not None:
            listed, verb = replace(listed, enabled=change.enabled), "Switch on" if change.enabled else "Switch off"
        _save(studio, f"{verb} “{title(listed.patch)}”", (*patches[:index], listed, *patches[index + 1 :]))
    return describe(studio)


@routes.delete("/{edit}")
def delete_edit(studio: Open, edit: str) -> State:
    with studio.editing():
        patches, index = studio.document.project.patches, _index(studio, edit)
        _save(studio, f"Delete “{title(patches[index].patch)}”", patches[:index] + patches[index + 1 :])
    return describe(studio)


def _read(data: dict[str, Any]) -> PatchConfig:
    """By the reader of project files, so that what is saved is sure to load."""
    return read_patch(readers.Raw("the edit", data, Path()))


def _joint(name: str) -> str:
    return readers.one_of(*JOINTS)(readers.Raw("The part", name, Path()))


def _is_sided(patch: Any) -> bool:
    return twin_role(patch.joint) != patch.joint


def _index(studio: Studio, edit: str) -> int:
    if edit not in (ids := patch_ids(studio.document.project.patches)):
        raise HTTPException(409, "That edit has since been changed or deleted.")
    return ids.index(edit)


def _editor(studio: Studio, character: str | None = None) -> RigEditor:
    with studio.news:
        results = studio.results
    if "rig" not in results or character not in (None, results["character"].key):
        raise HTTPException(409, "The character has changed; try again once it shows.")
    return RigEditor(results["character"].load(), results["rig"].load(), studio.document.folder)


def _add(studio: Studio, new: Sequence[Any], files: Files | None = None, label: str | None = None) -> None:
    patches = functools.reduce(with_patch, map(PatchConfig.of, new), studio.document.project.patches)
    _save(studio, label or title(new[0]), patches, files)


def _save(studio: Studio, label: str, patches: Patches, files: Files | None = None) -> None:
    studio.document.change(label, {"patches": patches}, files)
