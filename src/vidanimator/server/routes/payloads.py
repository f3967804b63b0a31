"""Results as the page draws them. It skins the meshes itself, so an animation is its bones' transforms."""

import base64
from dataclasses import replace
from pathlib import Path

import numpy as np

from vidanimator.capture.landmarks import both
from vidanimator.capture.overlay import joints_in_video
from vidanimator.capture.people import People, ranked
from vidanimator.engine.store.digests import digest_json
from vidanimator.formats.gltf.writer import write_mesh_glb
from vidanimator.model.actor import Actor
from vidanimator.model.avatar.own_rig import mesh_digest
from vidanimator.model.character import Character
from vidanimator.model.clip import Clip
from vidanimator.model.human.body import load_human
from vidanimator.model.human.clips import human_skeleton, with_fingers
from vidanimator.model.human.joints import JOINTS
from vidanimator.model.mesh import Mesh
from vidanimator.model.performance import Performance, middle_path
from vidanimator.model.rig import Rig
from vidanimator.model.skin import INFLUENCES, Skin
from vidanimator.render.footage.cameras import quarters_to_upright
from vidanimator.render.moves import heading
from vidanimator.render.settings import SceneSettings
from vidanimator.render.staging import usual_yaw
from vidanimator.server.messages import Message

# Little-endian arrays, row by row, in base 64.
Floats = str
Indices = str  # 32 bits
Shorts = str
Bytes = str
MATERIAL_UV_SETS = 3  # three.js reads four, and the last holds each vertex's number


def floats(values: np.ndarray) -> Floats:
    return _packed(values, "<f4")


def _packed(values: np.ndarray, kind: str) -> str:
    return base64.b64encode(np.asarray(values, kind).tobytes()).decode()


class Take(Message):
    """The clips that play together, as one: each skeleton's bones follow those of the last."""

    fps: float
    speed: float  # seconds of the source in each of its own
    start: float  # seconds in the source file
    frames: int
    parents: list[int]  # -1 for each root
    rest: Floats  # bones, xyz
    rotations: Floats  # frames, bones, xyzw
    translations: Floats  # frames, bones, xyz
    path: Floats  # frames, xyz: the middle of the hips


class Skinning(Message):
    bones: Shorts  # vertices, 4
    weights: Shorts  # vertices, 4; from 0 to 65535
    inverse_binds: Floats  # bones, 16; column by column


class HumanMotion(Message):
    clip: Take
    yaw: float  # degrees, from which it is seen from the front
    confidence: Floats | None  # frames, joints
    in_video: Floats | None  # frames, joints, xy from 0 to 1
    quarters: int  # counter-clockwise quarter turns that stand the video's picture up
    expressions: Floats | None  # frames, shapes
    expression_names: list[str]


class CharacterMotion(Message):
    clip: Take
    yaw: float  # degrees, from which the renderer films it unless told otherwise
    skinning: Skinning
    roles: list[str | None]  # of the first character's bones: the human joint that drives each
    hosts: list[int]  # and the bone that carries each, or -1
    cut: str | None  # names the mesh that the skinning is for, where that is not the character's own


class Standing(Message):
    """What was made of the character's file."""

    up: str
    forward: str
    turn: list[float]
    had_base: bool
    objects: dict[str, bool]  # whether each is kept


class Shape(Message):
    """A welded mesh in the unit frame."""

    points: Floats
    faces: Indices
    pieces: Indices  # points


class Parts(Message):
    labels: Bytes  # points
    joints: Floats


class Pivots(Message):
    """Where the character really bends, for each of the human's joints."""

    positions: Floats  # in the unit frame
    hosts: list[int]  # the joint that each hangs from, or -1
    used: list[bool]  # whether it moves anything


class HumanBody(Message):
    height: float  # metres
    shape: Shape
    parts: Parts
    skinning: Skinning


class Sighting(Message):
    times: list[float]
    boxes: Floats  # times; left, top, right and bottom, then the chest's x and y, from 0 to 1


def human_motion(motion: Clip, finds_front: bool) -> HumanMotion:
    motion = with_fingers(motion)
    seen = None if motion.projection is None else joints_in_video(motion)[:, : len(motion.skeleton.names), :2]
    return HumanMotion(
        clip=_take([motion]),
        yaw=heading(motion.world()[0][:, motion.skeleton.hips]) if finds_front else 0,
        confidence=None if motion.confidence is None else floats(motion.confidence),
        in_video=None if seen is None else floats(seen),
        quarters=0 if motion.projection is None else quarters_to_upright(motion.projection),
        expressions=None if motion.expressions is None else floats(motion.expressions),
        expression_names=list(motion.expression_names),
    )


def character_motion(performance: Performance, scene: SceneSettings, is_changed: bool = False) -> CharacterMotion:
    """For the actors' meshes as one, in their order. `is_changed` says that they are coloured or scaled."""
    skins = [actor.skin for actor in performance.actors]
    is_cut = any(actor.origins is not None and np.bincount(actor.origins).max() > 1 for actor in performance.actors)
    cut = digest_json([mesh_digest(actor.mesh) for actor in performance.actors]) if is_cut or is_changed else None
    take, yaw = _take(performance.take()), usual_yaw(performance, scene)
    skeleton = performance.lead().skeleton
    roles, hosts = list(skeleton.roles), list(skeleton.hosts or skeleton.parents)
    return CharacterMotion(clip=take, yaw=yaw, skinning=_skinning(skins), roles=roles, hosts=hosts, cut=cut)


def standing(character: Character) -> Standing:
    return Standing.model_validate({name: getattr(character, name) for name in Standing.model_fields})


def shape(character: Character) -> Shape:
    return _shape(character.points, character.faces, character.pieces)


def parts(rig: Rig) -> Parts:
    return Parts(labels=_packed(rig.labels, "u1"), joints=floats(rig.joints))


def pivots(actor: Actor, height: float) -> Pivots:
    skeleton = actor.shown
    bones, hosts = [skeleton.index(role) for role in JOINTS], skeleton.hosts or skeleton.parents
    followed = set(np.take_along_axis(actor.skin.joints, actor.skin.weights.argmax(axis=1)[:, None], axis=1).ravel())
    roles = [skeleton.roles[hosts[bone]] if hosts[bone] >= 0 else None for bone in bones]
    return Pivots(
        positions=floats(skeleton.positions[bones] / height),
        hosts=[JOINTS.index(role) if role in JOINTS else -1 for role in roles],
        used=[bone in followed for bone in bones],
    )


def human_body() -> HumanBody:
    human, body = load_human(fingers=True), load_human()
    height, bones = float(human.vertices[:, 1].max()), np.argsort(-human.weights, axis=1)[:, :INFLUENCES]
    weights = np.take_along_axis(human.weights, bones, axis=1)
    skin = Skin.bound_at_rest(
        human_skeleton(human.joints / height), bones, weights / weights.sum(axis=1, keepdims=True)
    )
    return HumanBody(
        height=height,
        shape=_shape(human.vertices / height, human.faces, np.zeros(len(bones))),
        parts=Parts(labels=_packed(body.weights.argmax(axis=1), "u1"), joints=floats(body.joints / height)),
        skinning=_skinning([skin]),
    )


def sightings(people: People, path: Path) -> list[Sighting]:
    people = ranked(people, path)
    found = []
    for track in people.tracks:
        chest = track.values[:, both("shoulder", "hip"), :2].mean(axis=1, keepdims=True)
        boxes = np.concatenate([track.boxes(), chest], axis=1) / [people.width, people.height]
        found.append(Sighting(times=people.times[track.frames].tolist(), boxes=floats(boxes)))
    return found


def write_model(mesh: Mesh, file: Path) -> None:
    """The textured mesh as a GLB. That splits it by material, so a last UV set says which vertex each one was."""
    numbers = np.column_stack([np.arange(len(mesh.vertices)), np.zeros(len(mesh.vertices))])
    write_mesh_glb(replace(mesh, uvs=(*mesh.uvs[:MATERIAL_UV_SETS], numbers)), file)


def _take(clips: list[Clip]) -> Take:
    parents: list[int] = []
    for clip in clips:
        parents += [-1, *(len(parents) + parent for parent in clip.skeleton.parents[1:])]
    return Take(
        fps=clips[0].fps,
        start=clips[0].start,
        speed=clips[0].speed,
        frames=clips[0].frames,
        parents=parents,
        rest=floats(np.concatenate([clip.skeleton.positions for clip in clips])),
        rotations=floats(np.concatenate([clip.rotations for clip in clips], axis=1)),
        translations=floats(np.concatenate([clip.translations for clip in clips], axis=1)),
        path=floats(middle_path(clips)),
    )


def _skinning(skins: list[Skin]) -> Skinning:
    firsts = np.cumsum([0, *(len(skin.inverse_binds) for skin in skins[:-1])])
    return Skinning(
        bones=_packed(np.concatenate([skin.joints + first for skin, first in zip(skins, firsts, strict=True)]), "<u2"),
        weights=_packed(np.rint(np.concatenate([skin.weights for skin in skins]).clip(0, 1) * 65535), "<u2"),
        inverse_binds=floats(np.concatenate([skin.inverse_binds for skin in skins]).swapaxes(1, 2)),
    )


def _shape(points: np.ndarray, faces: np.ndarray, pieces: np.ndarray) -> Shape:
    return Shape(points=floats(points), faces=_packed(faces, "<u4"), pieces=_packed(pieces, "<u4"))
