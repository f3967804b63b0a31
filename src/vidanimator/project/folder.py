"""The folder of results. Its files change only when all of the new ones are safely on disk."""

import dataclasses
import filecmp
import itertools
import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from vidanimator.conf.schema import OUTPUT_FILES, PEOPLE_FILE, Project
from vidanimator.edits.patches import WeightPatch
from vidanimator.engine.store.digests import digest_bytes, digest_file
from vidanimator.errors import InputError
from vidanimator.formats.obj.sequence import is_exported
from vidanimator.project.checks import check_folder
from vidanimator.project.compose import compose_project
from vidanimator.project.project_file import project_text, read_project_file

PROJECT_FILE, RUN_FILE = "project.yaml", "run.json"
Files = dict[str, Path | bytes]  # by name in the folder: a file or folder to copy, or the contents

_DRAFT = ".vidanimator-draft"
_HEADER = "# `vidanimator run` on this file repeats the result. Edit it freely. Checksum as written: {}\n"


def check_output_folder(project: Project, folder: Path) -> None:
    check_folder(folder, "-o ")
    for name in (*(OUTPUT_FILES[output] for output in project.outputs), PROJECT_FILE, RUN_FILE):
        if name == OUTPUT_FILES["obj"]:
            _check_sequence_folder(folder / name)
        elif (folder / name).is_dir():
            raise InputError(f"{folder / name} is a folder, where a result belongs; choose another folder with -o.")
        if _is_input(project, folder / name):
            raise InputError(
                f"{folder / name} is an input, and a result would replace it; choose another folder with -o."
            )


def _check_sequence_folder(place: Path) -> None:
    """An OBJ sequence replaces the whole of the last one, so nothing else may be in its place."""
    others = [file for file in place.iterdir() if not is_exported(file)] if place.is_dir() else [place]
    if others and os.path.lexists(others[0]):
        raise InputError(f"{others[0]} is where the OBJ sequence belongs; move it, or choose another folder with -o.")


def leftover_warnings(project: Project, folder: Path, results: Files) -> list[str]:
    """Results that were not asked for this time are the user's to delete, but must not pass for current."""
    others = [folder / name for name in (*OUTPUT_FILES.values(), PEOPLE_FILE) if name not in results]
    left = [file for file in others if file.exists() and not _is_input(project, file)]
    return [f"{file} is left from an earlier run, and this run did not update it." for file in left]


def _is_input(project: Project, file: Path) -> bool:
    inputs = filter(None, (project.video.path, project.character.path, project.scene.path))
    return file.exists() and any(file.samefile(place) for path in inputs for place in (path, path.parent))


def project_files(asked: Project, settled: Project, folder: Path) -> tuple[Files, list[str]]:
    """project.yaml for `settled` and its selections, and any warning. A file that the user wrote is never lost."""
    files: Files = {}
    warnings = []
    existing = folder / PROJECT_FILE
    if existing.is_file() and not _is_as_written(existing):
        if _means(existing, asked):
            return {}, []
        names = (folder / f"project.backup-{number}.yaml" for number in itertools.count(1))
        backup = next(file for file in names if not file.exists() or filecmp.cmp(file, existing, shallow=False))
        files[backup.name] = existing
        warnings.append(f"{existing} had edits that differ from this run; they are kept as {backup.name}.")
    patches = []
    for listed in settled.patches:
        selection = listed.patch.vertices if isinstance(listed.patch, WeightPatch) else None
        if selection and selection.is_file() and not selection.is_relative_to(folder):
            name = f"selections/{selection.stem}-{digest_file(selection)[:8]}.npy"  # so that none replaces another
            files[name] = selection
            listed = dataclasses.replace(listed, patch=dataclasses.replace(listed.patch, vertices=folder / name))
        patches.append(listed)
    body = project_text(dataclasses.replace(settled, patches=patches), folder).encode()
    return files | {PROJECT_FILE: _header(body) + body}, warnings


def _header(body: bytes) -> bytes:
    return _HEADER.format(digest_bytes(body)[:8]).encode()


def _is_as_written(file: Path) -> bool:
    first, newline, body = file.read_bytes().partition(b"\n")
    return first + newline == _header(body)


def _means(file: Path, project: Project) -> bool:
    try:
        return compose_project(read_project_file(file)) == project
    except InputError:
        return False


def write_files(folder: Path, files: Mapping[str, Path | bytes]) -> None:
    """Write drafts of all, then rename them in order. The caller keeps other runs out of `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    _clear_drafts(folder)
    drafts = {name: _new_draft(folder) for name in files}
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            _write_draft(drafts[name], content)
        for name, path in drafts.items():
            if path.is_dir() and (folder / name).exists():  # a rename cannot replace a folder
                (folder / name).rename(_new_draft(folder))
            path.replace(folder / name)
    finally:
        _clear_drafts(folder)


def _new_draft(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}{_DRAFT}"


def _write_draft(path: Path, content: Path | bytes) -> None:
    if isinstance(content, Path) and content.is_dir():
        path.mkdir()
        for file in content.iterdir():
            _write_draft(path / file.name, file)
        return
    with path.open("wb") as draft:
        if isinstance(content, Path):
            with content.open("rb") as source:
                shutil.copyfileobj(source, draft)
        else:
            draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())  # some file systems report a full disk only now


def _clear_drafts(folder: Path) -> None:
    for draft in folder.glob(f".*{_DRAFT}"):
        if draft.is_dir() and not draft.is_symlink():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)
