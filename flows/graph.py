"""The stage graph.

video ── detect ── capture ── pose_edits ─────┐                     ┌─ export
                                              ├─ transfer ── polish ┤
mesh ── character ── weights ── weight_edits ─┘                     └─ render
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import AUTO, OUTPUT_FILES, PEOPLE_FILE, Project
from vidanimator.edits.patches import MotionPatch, RigPatch
from vidanimator.flows.detection import detect_step
from vidanimator.formats.mesh_files import side_files
from vidanimator.formats.obj.sequence import list_sequence
from vidanimator.project.render_settings import render_settings
from vidanimator.tasks.step import Step


@dataclass(frozen=True)
class Graph:
    steps: list[Step]  # those that the outputs need, each after its inputs
    outputs: dict[str, Step]  # by format
    axes: Step | None  # the step that settles `auto`, if one is needed
    quality: Step | None  # the step that measures the animation, if there is one


def build_graph(project: Project) -> Graph:
    steps: list[Step] = []

    def step(stage: str, task: str = "", depends: object = None, output: str = "", **arguments: object) -> Step:
        steps.append(Step(stage, task or stage, arguments, depends, OUTPUT_FILES.get(output), task == "character_axes"))
        return steps[-1]

    video, playback, polish = project.video, project.motion, project.polish
    clip: dict[str, Any] = {"path": video.path, "start": video.start or None, "end": video.end}
    if project.source_is_sequence:
        rest, frames = list_sequence(clip.pop("path"))
        captured = step("capture", "capture_sequence", rest=rest, frames=frames, **clip, fps=playback.fps)
    elif project.source_is_bvh:
        captured = step("capture", "capture_bvh", **clip, fps=playback.fps, joints=video.joints)
    elif project.capture.option == "deepmotion":
        paid = str(project.artifacts / "deepmotion")  # text, since a Path is keyed by its bytes
        captured = step("capture", "capture_deepmotion", **clip, fps=playback.fps, kept=paid, joints=video.joints)
    else:
        steps.append(people := detect_step(project))
        chosen = {"people": people, "person": video.person, **clip, "fps": playback.fps}
        steps.append(captured := Step("capture", "capture", chosen, None, PEOPLE_FILE))
    motion = step(
        "pose_edits",
        motion=captured,
        patches=project.enabled_patches(MotionPatch),
        in_place=playback.in_place,
        mirror=playback.mirror,
        loop=playback.loop,
    )

    path, up, forward = project.character.path, project.character.up, project.character.forward
    mesh = step("character", "character_mesh", depends=read_with(path), path=path)
    torch: dict[str, Any] = {"device": project.device}
    axes = None
    if AUTO in (up, forward):
        axes = step("character", "character_axes", mesh=mesh, up=up, forward=forward, **torch)
    character = step("character", mesh=mesh, axes=axes or (up, forward), height=project.character.height)
    rig = step("weights", character=character, **torch)
    # A step for each patch, so that one more edit costs the same however many came before it.
    edits = project.enabled_patches(RigPatch)
    for index in range(max(len(edits), 1)):
        rig = step("weight_edits", character=character, rig=rig, patches=edits[index : index + 1])

    rigged: dict[str, Any] = {"motion": motion, "actor": step("transfer", "actor", character=character, rig=rig)}
    method = project.transfer.option
    moved = step("transfer", f"transfer_{method}", **rigged, **(torch if method == "learned" else {}))
    switches: dict[str, Any] = {"feet": polish.feet, "floor": polish.floor, "arms": polish.arms}
    animation = step("polish", **rigged, clip=moved, **switches)
    quality = step("polish", "polish_quality", motion=motion, performance=animation)

    performed: dict[str, Any] = {"performance": animation}
    filmed: dict[str, Any] = performed | {
        "settings": render_settings(project),
        "source": video.path if project.source_is_video else None,
    }
    props = project.scene.path and read_with(project.scene.path)
    formats = {
        **{name: step("export", f"export_{name}", output=name, **performed) for name in ("glb", "obj", "usd", "fbx")},
        "overlay": step("render", "render_overlay", output="overlay", motion=captured, path=video.path),
        "bvh": step("export", "export_bvh", output="bvh", motion=motion),
        **{name: step("render", depends=(name, props), output=name, **filmed) for name in ("mp4", "gif", "webm")},
    }
    outputs = {name: formats[name] for name in project.outputs}
    needed = set(outputs.values())
    for later in reversed(steps):
        if later in needed:
            needed.update(later.inputs)
    if animation in needed:
        needed.add(quality)
    kept = [each for each in steps if each in needed]
    return Graph(kept, outputs, axes if axes in needed else None, quality if quality in needed else None)


def read_with(mesh: Path) -> object:
    """What besides its bytes decides how a mesh file is read."""
    return mesh.suffix.lower(), [(file.name.lower(), file) for file in side_files(mesh)]
