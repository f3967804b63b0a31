"""Characters whose right rig is known, and motions for them."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from training.human.choreography import dance
from vidanimator.edits.weights import WeightEditor
from vidanimator.model.human.body import load_human
from vidanimator.model.human.clips import human_clip
from vidanimator.model.human.joints import INDEX
from vidanimator.model.mesh import Mesh
from vidanimator.model.performance import Performance
from vidanimator.model.rig import Rig
from vidanimator.model.skin import skin_points
from vidanimator.polish.polishing import polish_clip
from vidanimator.polish.settings import PolishSettings
from vidanimator.rigging.labels import labels_to_parts
from vidanimator.rigging.skinning import build_actor
from vidanimator.rigging.upright import stand_upright
from vidanimator.transfer.geometric import transfer_motion


def rigged(vertices, faces, weights, joints):
    """The character, and the rig that has these weights and joints."""
    used, faces = np.unique(faces, return_inverse=True)
    character = stand_upright(Mesh(vertices[used], faces), "y", "z")
    welded = np.zeros((len(character.points), weights.shape[1]), np.float32)
    welded[character.welds] = weights[used]
    unit_joints = np.c_[joints, np.ones(len(joints))] @ character.file_to_unit.T
    return character, Rig(welded, unit_joints, welded.argmax(axis=1), np.zeros(len(welded), int))


def generated(figure):
    """A figure from the training data, with its own weights."""
    character, rig = rigged(figure.vertices, figure.faces, figure.weights, figure.joints)
    parts = labels_to_parts(rig.weights)
    return character, replace(rig, weights=parts, fitted=parts.argmax(axis=1), limbs=(rig.fitted - 19).clip(0) // 3)


@cache
def human():
    body = load_human()
    return rigged(body.vertices, body.faces, body.weights, body.joints)


@cache
def stocky():
    """The human with half the legs and a trunk twice as wide and deep: copied rotations slide, sink and collide."""
    body = load_human()

    def warp(points):
        x, y, z = points.T
        trunk = np.interp(y, [0.6, 0.95, 1.25, 1.4], [1, 2, 2, 1])
        return np.c_[x * trunk, np.interp(y, [0, 0.1, 0.9, 3], [0, 0.1, 0.5, 2.6]), z * trunk]

    return rigged(warp(body.vertices), body.faces, body.weights, warp(body.joints))


@cache
def dancing():
    return dance(load_human().joints, 30)


def held(frames=1, **degrees):
    """The human standing still, with the named joints turned about X, Y and Z."""
    rest = load_human().joints
    angles = np.zeros((frames, len(rest), 3))
    for name, turn in degrees.items():
        angles[:, INDEX[name]] = turn
    return human_clip(
        30, rest, np.tile(rest[0], (frames, 1)), Rotation.from_euler("XYZ", angles, degrees=True).as_quat()
    )


def relabelled(character, rig, chosen, part):
    editor = WeightEditor(character, rig)
    editor.relabel(np.flatnonzero(chosen), part)
    return editor.rig


def transferred(motion, character, rig):
    actor = build_actor(character, rig)
    return Performance.solo(actor, transfer_motion(motion, actor))


def polished(motion, character, rig, **settings):
    actor = build_actor(character, rig)
    return polish_clip(motion, actor, transfer_motion(motion, actor), PolishSettings(**settings))


def posed(performance, step=1):
    """(frames, vertices, 3)"""
    vertices, weights = np.concatenate([actor.mesh.vertices for actor in performance.actors]), performance.weights()
    return np.stack([skin_points(vertices, weights, each) for each in performance.transforms()[::step]])


def widest_stretch(character, frames):
    """The most that any edge grows, in heights."""
    faces = character.mesh.faces

    def lengths(vertices):
        return np.linalg.norm(vertices[..., faces, :] - vertices[..., np.roll(faces, 1, axis=1), :], axis=-1)

    return (lengths(frames) - lengths(character.mesh.vertices)).max() / character.height
