from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import trimesh

from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.model.mesh import Mesh
from vidanimator.model.performance import Performance
from vidanimator.model.skeleton import Skeleton
from vidanimator.model.skin import Skin
from vidanimator.polish.sway.springs import add_sway


@cache
def tailed(base=(0, 0.6, -0.4), tip=(0, 0.6, -1.0)):
    """A ball of radius 0.4 with a thin tail of three bones. The last vertex is the tail's tip."""
    ball, line = trimesh.creation.icosphere(2, 0.4).apply_translation((0, 0.6, 0)), np.linspace(base, tip, 13)
    places = np.array([(0, 0.6, 0), *line[:12:4]])
    skeleton = Skeleton.from_positions(["Hips", "a", "b", "c"], [-1, 0, 1, 2], ["Hips", None, None, None], places)
    bones = np.r_[np.zeros(len(ball.vertices), int), 1 + np.minimum(np.arange(13) // 4, 2)]
    skin = Skin.bound_at_rest(skeleton, np.tile(bones[:, None], 4), np.tile([1.0, 0, 0, 0], (len(bones), 1)))
    return Actor(Mesh(np.r_[ball.vertices, line], np.array(ball.faces)), replace(skeleton, springs=(1, 2, 3)), skin)


def tip_path(actor, path, fps=30, strength=1.0, **fields):
    """Where the tail's tip is, less the body's travel along `path`, which is a function of time, over 4 s."""
    clip = replace(Clip.at_rest(actor.skeleton, fps, 4 * fps + 1), **fields)
    swayed = add_sway(Performance.solo(actor, clip.with_root(clip.root + path(clip.times))), strength)
    return swayed.transforms()[:, -1] @ np.append(actor.mesh.vertices[-1], 1) - path(clip.times)


def sidestep(times):
    return np.outer(0.15 * (1 - np.cos(np.pi * np.clip((times - 0.5) / 0.5, 0, 1))), [1, 0, 0])


def shaking(way):
    return lambda times: np.outer(0.3 * (1 - np.cos(3 * np.pi * times)), way)


def test_a_tail_is_still_until_the_body_moves_then_lags_overshoots_and_settles():
    aside = tip_path(tailed(), sidestep)[:, 0]
    assert np.abs(aside[:12]).max() < 0.002 and np.abs(aside[-30:]).max() < 1e-4
    assert aside.min() < -0.04 and aside.max() > 0.04 and aside.argmin() < aside.argmax()


def test_the_strength_scales_it_and_the_frame_rate_does_not_change_it():
    full = tip_path(tailed(), sidestep)
    assert np.ptp(tip_path(tailed(), sidestep, strength=0), axis=0).max() < 1e-9
    assert np.ptp(tip_path(tailed(), sidestep, strength=0.5)[:, 0]) == pytest.approx(np.ptp(full[:, 0]) / 2, rel=0.3)
    assert np.abs(tip_path(tailed(), sidestep, 120)[::4] - full).max() < 0.05 * np.ptp(full[:, 0])


def test_a_loop_closes():
    tip = tip_path(tailed(), shaking([1, 0, 0]), loops=True)
    assert np.ptp(tip[:, 0]) > 0.2 and np.allclose(tip[:21], tip[-21:], atol=1e-6)


def test_it_enters_neither_the_floor_nor_the_body():
    hopping = shaking([0, 0.1, 0])
    low = tip_path(tailed((0, 0.3, -0.3), (0, 0.0, -0.9)), hopping, strength=2) + hopping(np.arange(121) / 30)
    assert low[:, 1].min() > -1e-6 and low[:, 1].max() > 0.07
    hanging = tip_path(tailed((0, 1.1, -0.42), (0, 0.6, -0.42)), shaking([0, 0, 1]))
    assert np.linalg.norm(hanging - [0, 0.6, 0], axis=1).min() > 0.39 and hanging[:, 2].min() < -0.5
