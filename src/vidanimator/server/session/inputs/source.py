"""What the page needs to know of the source."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vidanimator.conf.schema.project import Project
from vidanimator.engine.keys import file_digest
from vidanimator.engine.store.digests import digest_json
from vidanimator.formats.animations import list_animations, read_animation
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.formats.mesh_files import RIGGED_SUFFIXES
from vidanimator.formats.obj.sequence import list_sequence
from vidanimator.formats.video.reader import probe_video
from vidanimator.reporting import SILENT, Reporter
from vidanimator.server.messages import Source

Facts = dict[str, Any]  # the fields of a `Source` that come from its file's contents
# By contents and not by path, so that an upload is read once, though it is then moved to where it is kept.
_known: dict[str, Facts] = {}


def describe_source(project: Project) -> Source:
    path = project.video.file
    if project.video.is_sequence:
        duration = len(list_sequence(path)[1]) / project.motion.fps
        return Source(name=path.name, key=digest_json(str(path)), duration=duration, aspect=None)
    return describe_file(path, project.video.joints, project.video.clip)


def describe_file(
    path: Path, joints: Mapping[str, str] | None = None, clip: str | None = None, reporter: Reporter = SILENT
) -> Source:
    """A `reporter` has it read again, to hear which other files it names."""
    digest, given = file_digest(path), dict(joints or {})
    if (contents := digest_json([path.suffix.lower(), digest, given, clip])) not in _known or reporter is not SILENT:
        _known[contents] = _read(path, given, clip, reporter)
    return Source(name=path.name, key=digest_json([str(path), digest, clip]), **_known[contents])


def _read(path: Path, joints: dict[str, str], clip: str | None, reporter: Reporter) -> Facts:
    if path.suffix.lower() in RIGGED_SUFFIXES:
        motion = read_animation(path, clip, joints, reporter)
        named = {"animations": list_animations(path), "animation": motion.name}
        return {"duration": motion.frames / motion.fps, "aspect": None} | named
    if path.suffix.lower() == ".bvh":
        motion = read_bvh(path, joints or None)
        return {"duration": motion.frames / motion.fps, "aspect": None}
    video = probe_video(path)
    return {"duration": video.duration, "aspect": video.width / video.height}
