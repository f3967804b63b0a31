"""Files from the page. They reach the project's `media` folder whole and readable, or not at all."""

import filecmp
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vidanimator.engine.store.digests import digest_file, digest_json
from vidanimator.errors import InputError
from vidanimator.formats.images import read_image
from vidanimator.formats.mesh_files import MESH_SUFFIXES, RIGGED_SUFFIXES
from vidanimator.formats.meshes import read_mesh
from vidanimator.formats.video.reader import probe_video
from vidanimator.render.settings import BACKDROP_SUFFIXES, IMAGE_SUFFIXES
from vidanimator.reporting import Reporter
from vidanimator.server.messages import Upload
from vidanimator.server.session.inputs.source import describe_file
from vidanimator.server.session.inputs.unpacking import choose_mesh, richest, unpack

MEDIA = "media"
ABANDONED = 24 * 3600  # seconds after which a staging folder must be that of a killed server
_DRAFT = ".draft-"


@contextmanager
def staging_folder(folder: Path) -> Iterator[Path]:
    """Beside the folders of accepted files, so that a relative path means the same from either."""
    (folder / MEDIA).mkdir(parents=True, exist_ok=True)
    for old in (folder / MEDIA).glob(f"{_DRAFT}*"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > ABANDONED:
                shutil.rmtree(old)
    draft = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=folder / MEDIA))
    try:
        yield draft
    except InputError as error:
        raise InputError(re.sub(re.escape(str(draft)) + r"[/\\]", "", str(error))) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def accept_source(file: Path) -> Path:
    """Check the video or motion in a staging folder, and say where it has gone."""
    if (suffix := file.suffix.lower()) in (*MESH_SUFFIXES, ".zip") and suffix not in RIGGED_SUFFIXES:
        raise InputError(f"{file.name} is not a video; drop a mesh on the character's side.")
    try:
        describe_file(file, reporter=_WithinUpload(file.parent))
    except _OutsideUpload as side:
        raise InputError(f"{file.name} names {side}, which lies outside the upload; save it as a GLB.") from None
    return _keep(file.parent, digest_file(file), file)


def accept_backdrop(file: Path) -> Path:
    """The same for an image or a video to stand in front of."""
    if file.suffix.lower() not in BACKDROP_SUFFIXES:
        raise InputError(f"{file.name} is not an image or a video; choose a PNG, JPEG, WebP, MP4, MOV or WebM.")
    (read_image if file.suffix.lower() in IMAGE_SUFFIXES else probe_video)(file)
    return _keep(file.parent, digest_file(file), file)


def accept_character(file: Path, bundled: bool = False) -> Path:
    """The same for a mesh, or a zip that holds one. The user never saw a zip that the page has `bundled`."""
    draft, digest = file.parent, digest_file(file)
    if file.suffix.lower() == ".zip":
        name = "what you chose" if bundled else file.name
        file = choose_mesh(name, unpack(name, file))
    try:
        read_mesh(file, _WithinUpload(draft))
    except _OutsideUpload as side:
        raise InputError(f"{file.name} names {side}, which lies outside the upload; drop both together.") from None
    return _keep(draft, digest, file)


def kept_uploads(folder: Path) -> Iterator[tuple[Upload, Path]]:
    """All that were ever accepted for the project in `folder`, latest first."""
    places = [place for place in (folder / MEDIA).glob("[!.]*") if place.is_dir()]
    for place in sorted(places, key=lambda place: -place.stat().st_mtime):
        files = sorted(file for file in place.rglob("[!.]*") if file.is_file())
        meshes = [file for file in files if file.suffix.lower() in MESH_SUFFIXES]
        for file in (
            [richest(meshes)] if meshes else [each for each in files[:1] if each.suffix.lower() not in IMAGE_SUFFIXES]
        ):
            name = digest_json(file.relative_to(folder).as_posix())[:12]
            yield Upload(id=name, slot="character" if meshes else "video", name=file.name), file


class _OutsideUpload(Exception):
    """Holds the file's name. It is no ValueError, which the readers take for damage."""


class _WithinUpload(Reporter):
    """Stops the reading of a mesh before it opens a file that did not come with it."""

    def __init__(self, draft: Path) -> None:
        self._draft = draft.resolve()

    def read_file(self, path: Path) -> None:
        if not path.is_file() or path.resolve().is_relative_to(self._draft):
            return
        # An exporter may write the whole path of a texture that also came with the upload.
        twins = (each for each in self._draft.rglob("*") if each.name == path.name)
        if not any(filecmp.cmp(twin, path, shallow=False) for twin in twins):
            raise _OutsideUpload(path.name)


def _keep(draft: Path, digest: str, file: Path) -> Path:
    """Nothing there is ever replaced or deleted, so that undo always finds its files."""
    final = draft.with_name(digest[:12])
    kept = final / file.relative_to(draft)
    if not kept.exists():
        final.mkdir(exist_ok=True)
        for entry in sorted(draft.iterdir(), key=file.is_relative_to):  # the mesh last, after what it needs
            if not (final / entry.name).exists():
                entry.rename(final / entry.name)
    return kept
