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
from vidanimator.edits.pose import apply_pose_patches
from vidanimator.errors import InputError
from vidanimator.model.clip import Clip
from vidanimator.model.human.joints import ALL_JOINTS, JOINTS
from vidanimator.model.roles import twin_role
from vidanimator.project.checks import TIME_SLACK
from vidanimator.project.output.atomic_files import Files
from vidanimator.server.messages import EditChange, JointMove, MotionEdit, Placing, Relabelling, State
from vidanimator.server.routes.access import Open
from vidanimator.server.routes.merging import Patches, place_of, with_patch, with_twins
from vidanimator.server.routes.posing import check_distance, placing_patch
from vidanimator.server.routes.rig_edits import RigEditor
from vidanimator.server.session.faults import without
from vidanimator.server.session.listing import title
from vidanimator.server.session.state import describe
from vidanimator.server.session.studio import Studio

routes = APIRouter(prefix="/edits")


@routes.post("/motion")
def edit_motion(studio: Open, edit: MotionEdit) -> State:
    with studio.editing():
        _add_motion(studio, _read(edit.patch.model_dump(exclude_none=True)).patch, edit.both_sides)
    return describe(studio)


@routes.post("/pose")
def place_joint(studio: Open, placing: Placing) -> State:
    _joint(placing.joint, ALL_JOINTS)
    with studio.editing():
        if patch := placing_patch(placing, lambda: _edited_motion(studio)):
            _add_motion(studio, _read(PatchConfig.of(patch).given()).patch)
    return describe(studio)


@routes.post("/weights")
def relabel(studio: Open, edit: Relabelling) -> State:
    editor = _editor(studio, edit.character)
    points = editor.checked(edit.points)
    if edit.part is None:
        patches, label = editor.copy_other_side(points), "Copy the other side"
    else:
        patches, label = editor.relabel(points, _joint(edit.part, ALL_JOINTS), edit.both_sides), None
    with studio.editing():
        _add(studio, patches, editor.files, label)
        if editor.lacks_twins:
            studio.tell("Only one side was changed, since the character has no mirror image of that selection.")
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
        patches = studio.document.project.patches
        listed = patches[_index(studio, edit)]
        editor = _editor(studio) if isinstance(listed.patch, RigPatch) else None
        both = with_twins(patches, listed, editor.mirrored if editor else mirror_motion_patch)
        if both == patches:
            studio.tell("The other side already has this edit.")
        _save(studio, f"Repeat “{title(listed.patch)}” on the other side", both, editor.files if editor else None)
    return describe(studio)


@routes.patch("/{edit}")
def change_edit(studio: Open, edit: str, change: EditChange) -> State:
    with studio.editing():
        patches, index = studio.document.project.patches, _index(studio, edit)
        listed, others = patches[index], patches[:index] + patches[index + 1 :]
        verb = {True: "Switch on", False: "Switch off", None: "Fade" if change.blend is not None else "Retime"}
        if timing := change.model_dump(exclude_none=True, exclude={"enabled"}):
            listed = _read(listed.given() | timing)
            _check_time(studio, listed.patch)
        taken = [place_of(each.patch) for each in others if each.enabled]
        if listed.time != patches[index].time and place_of(listed.patch) in taken:
            raise InputError(
                "That joint already has a key at that frame; delete one of the two, or choose another frame."
            )
        if change.enabled is not None:
            listed = replace(listed, enabled=change.enabled)
        _save(studio, f"{verb[change.enabled]} “{title(listed.patch)}”", (*others[:index], listed, *others[index:]))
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


def _joint(name: str, among: tuple[str, ...] = JOINTS) -> str:
    return readers.one_of(*among)(readers.Raw("The part", name, Path()))


def _is_sided(patch: Any) -> bool:
    return twin_role(patch.joint) != patch.joint


def _index(studio: Studio, edit: str) -> int:
    if edit not in (ids := studio.names.of(studio.document.project.patches)):
        raise HTTPException(409, "That edit has since been deleted or replaced.")
    return ids.index(edit)


def _editor(studio: Studio, character: str | None = None) -> RigEditor:
    results = studio.results
    if "rig" not in results or character not in (None, results["character"].key):
        raise HTTPException(409, "The character has changed; try again once it shows.")
    return RigEditor(results["character"].load(), results["rig"].load(), studio.document.folder)


def _edited_motion(studio: Studio) -> Clip:
    if not (job := studio.board.jobs.get("edits")) or "captured" not in studio.results:
        raise HTTPException(409, "The motion has changed; try again once it shows.")
    return apply_pose_patches(studio.results["captured"].load(), without(studio.project, job.faults).pose_patches)


def _check_time(studio: Studio, patch: Any) -> None:
    if not isinstance(patch, MotionPatch) or not (source := studio.source):
        raise InputError("Only a motion that has been captured can be edited this way.")
    if max(patch.moments, default=0) > source.duration + TIME_SLACK:
        raise InputError(f"{source.name} ends at {source.duration:.2f} s; choose an earlier frame.")


def _add_motion(studio: Studio, patch: Any, both_sides: bool = False) -> None:
    _check_time(studio, patch)
    _add(studio, [patch, mirror_motion_patch(patch)] if both_sides and _is_sided(patch) else [patch])


def _add(studio: Studio, new: Sequence[Any], files: Files | None = None, label: str | None = None) -> None:
    patches = functools.reduce(with_patch, map(PatchConfig.of, new), studio.document.project.patches)
    for listed in patches[-2:]:  # those that can be new
        if listed not in studio.document.project.patches:
            check_distance(listed.patch)
    _save(studio, label or title(new[0]), patches, files)


def _save(studio: Studio, label: str, patches: Patches, files: Files | None = None) -> None:
    studio.document.change(label, {"patches": patches}, files)
