"""Results as the page draws them. It skins the meshes itself, so an animation is its bones' transforms."""

import base64
from dataclasses import replace
from pathlib import Path

import numpy as np

from vidanimator.capture.landmarks import both
from vidanimator.capture.overlay import joints_in_video
from vidanimator.capture.people import People, ranked
from vidanimator.formats.gltf.writer import write_glb
from vidanimator.model.animation import INFLUENCES, Animation
from vidanimator.model.character import Character
from vidanimator.model.human.body import load_human
from vidanimator.model.human.joints import JOINTS, PARENTS
from vidanimator.model.motion import Motion
from vidanimator.model.rig import Rig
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


class Clip(Message):
    fps: float
    start: float  # seconds in the source file
    frames: int
    parents: list[int]
    rest: Floats  # bones, xyz
    rotations: Floats  # frames, bones, xyzw
    translations: Floats  # frames, bones, xyz


class Skinning(Message):
    bones: Bytes  # vertices, 4
    weights: Shorts  # vertices, 4; from 0 to 65535


class HumanMotion(Message):
    clip: Clip
    confidence: Floats | None  # frames, joints
    in_video: Floats | None  # frames, joints, xy from 0 to 1


class CharacterMotion(Message):
    clip: Clip
    skinning: Skinning


class Shape(Message):
    """A welded mesh in the unit frame."""

    points: Floats
    faces: Indices
    pieces: Indices  # points


class Parts(Message):
    labels: Bytes  # points
    joints: Floats


class HumanBody(Message):
    height: float  # metres
    shape: Shape
    parts: Parts
    skinning: Skinning


class Sighting(Message):
    times: list[float]
    boxes: Floats  # times; left, top, right and bottom, then the chest's x and y, from 0 to 1


def human_motion(motion: Motion) -> HumanMotion:
    seen = None if motion.projection is None else joints_in_video(motion)[:, : len(JOINTS), :2]
    return HumanMotion(
        clip=_clip(motion, PARENTS, motion.rest, motion.translations()),
        confidence=None if motion.confidence is None else floats(motion.confidence),
        in_video=None if seen is None else floats(seen),
    )


def character_motion(animation: Animation) -> CharacterMotion:
    skin = animation.skin
    clip = _clip(animation, skin.parents, skin.heads, animation.translations)
    return CharacterMotion(clip=clip, skinning=_skinning(skin.bones, skin.weights))


def shape(character: Character) -> Shape:
    return _shape(character.points, character.faces, character.pieces)


def parts(rig: Rig) -> Parts:
    return Parts(labels=_packed(rig.labels, "u1"), joints=floats(rig.joints))


def human_body() -> HumanBody:
    human = load_human()
    height, bones = float(human.vertices[:, 1].max()), np.argsort(-human.weights, axis=1)[:, :INFLUENCES]
    weights = np.take_along_axis(human.weights, bones, axis=1)
    return HumanBody(
        height=height,
        shape=_shape(human.vertices / height, human.faces, np.zeros(len(bones))),
        parts=Parts(labels=_packed(bones[:, 0], "u1"), joints=floats(human.joints / height)),
        skinning=_skinning(bones, weights / weights.sum(axis=1, keepdims=True)),
    )


def sightings(people: People, path: Path) -> list[Sighting]:
    people = ranked(people, path)
    found = []
    for track in people.tracks:
        chest = track.values[:, both("shoulder", "hip"), :2].mean(axis=1, keepdims=True)
        boxes = np.concatenate([track.boxes(), chest], axis=1) / [people.width, people.height]
        found.append(Sighting(times=people.times[track.frames].tolist(), boxes=floats(boxes)))
    return found


def write_model(character: Character, file: Path) -> None:
    """The textured mesh as a GLB. That splits it by material, so a last UV set says which vertex each one was."""
    mesh = character.mesh
    numbers = np.column_stack([np.arange(len(mesh.vertices)), np.zeros(len(mesh.vertices))])
    write_glb(replace(mesh, uvs=(*mesh.uvs[:MATERIAL_UV_SETS], numbers)), None, file)


def _clip(moving: Motion | Animation, parents: tuple[int, ...], rest: np.ndarray, translations: np.ndarray) -> Clip:
    return Clip(
        fps=moving.fps,
        start=moving.start,
        frames=moving.frames,
        parents=list(parents),
        rest=floats(rest),
        rotations=floats(moving.rotations),
        translations=floats(translations),
    )


def _skinning(bones: np.ndarray, weights: np.ndarray) -> Skinning:
    return Skinning(bones=_packed(bones, "u1"), weights=_packed(np.rint(weights.clip(0, 1) * 65535), "<u2"))


def _shape(points: np.ndarray, faces: np.ndarray, pieces: np.ndarray) -> Shape:
    return Shape(points=floats(points), faces=_packed(faces, "<u4"), pieces=_packed(pieces, "<u4"))
