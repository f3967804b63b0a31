"""The animation that the page is given while polish runs: the new transfer, with the last polish laid over it.

An edit leaves most frames as they were, and so these do not slip out of their polish and back.
"""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from vidanimator.conf.schema.project import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.entries import Entry
from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.model.performance import Performance


@dataclass(frozen=True)
class Polished:
    """A clip before polish and after it."""

    settings: Project  # without its patches
    transferred: Entry
    performance: Entry


@dataclass(frozen=True)
class Interim:
    """Stands in for a `Performance` in the store, which would take longer to write and read than to make."""

    actor: Entry
    transferred: Entry
    last: Polished | None

    @property
    def key(self) -> str:
        return digest_json([self.actor.key, self.transferred.key, self.last and self.last.performance.key])

    def load(self) -> Any:
        """A `Performance`, typed as `Entry.load` is."""
        clip: Clip = self.transferred.load()
        if self.last:
            clip = _correction(self.last.transferred, self.last.performance).applied(clip)
        return Performance.solo(_actor(self.actor), clip)


Result = Entry | Interim


def prepare(actor: Entry, polished: Polished) -> None:
    """Read what the next edit's interim animation needs, while nobody is waiting."""
    _actor(actor)
    _correction(polished.transferred, polished.performance)


@dataclass(frozen=True)
class _Correction:
    """What polish did to each joint in each frame."""

    names: tuple[str, ...]
    turns: Rotation  # frames, joints; in the joint's own frame
    shifts: Float[np.ndarray, "frames joints 3"]

    def applied(self, clip: Clip) -> Clip:
        """A weight edit may give the character other joints, and then there is nothing to carry over."""
        if clip.skeleton.names != self.names or clip.translations.shape != self.shifts.shape:
            return clip
        rotations = (Rotation.from_quat(clip.rotations) * self.turns).as_quat()
        return replace(clip, rotations=rotations, translations=clip.translations + self.shifts)


@functools.lru_cache(maxsize=1)
def _correction(transferred: Entry, performance: Entry) -> _Correction:
    before, after = transferred.load(), performance.load().lead()
    turns = Rotation.from_quat(before.rotations).inv() * Rotation.from_quat(after.rotations)
    return _Correction(before.skeleton.names, turns, after.translations - before.translations)


@functools.lru_cache(maxsize=1)
def _actor(entry: Entry) -> Actor:
    return entry.load()
