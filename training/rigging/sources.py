"""The mix of figures that the networks learn from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Memory

from training.rigging.artists import load_families
from training.rigging.augment import cut_to_bust, repose, reproportion, wobble
from training.rigging.figure import Figure
from training.rigging.generated.accessories import dress
from training.rigging.generated.animals import make_animal
from training.rigging.generated.bipeds import make_biped
from training.rigging.generated.plants import make_plant
from training.rigging.grafts import graft
from training.rigging.randomizer import Randomizer
from vidanimator.model.sampling import sample_surfaces
from vidanimator.rigging.cloud import SAMPLES, Cloud, make_cloud
from vidanimator.rigging.labels import LABELS

MIX = {"artist": 41, "anny": 3, "biped": 35, "legless": 4, "animal": 9, "plant": 7, "bust": 1.5}
ANNY_BODIES = 40
GRAFT_CHANCE = 0.35


@dataclass(frozen=True)
class Example:
    cloud: Cloud
    weights: np.ndarray  # (samples, labels)
    joints: np.ndarray  # in the cloud's frame
    has_front: bool
    family: str


@dataclass(frozen=True)
class Sources:
    families: dict[str, list[Figure]]
    humans: list[Figure]

    def draw(self, rand: Randomizer, kind: str | None = None) -> Figure:
        rand.boxy = False
        return wobble(self._build(rand, kind or rand.weighted(MIX)), rand)

    def _build(self, rand: Randomizer, kind: str) -> Figure:
        if kind == "animal":
            return make_animal(rand)
        if kind == "plant":
            return make_plant(rand)
        if kind == "bust":
            figure = self._body(rand, rand.pick("anny", "anny", "artist"))
            return cut_to_bust(reproportion(figure, rand, rand(0, 0.4)), rand)
        generated, figure = kind in ("biped", "legless"), self._body(rand, kind)
        if not generated:
            figure = reproportion(figure, rand, rand.pick(rand(0, 0.5), rand(0.5, 1), 1))
        while rand.chance(GRAFT_CHANCE):
            figure = graft(figure, self._body(rand, "artist" if generated else rand.pick("artist", "biped")), rand)
        dress(figure, rand, rand(0.3, 1.4) if generated or rand.chance(0.5) else 0, face=generated or rand.chance(0.2))
        return repose(figure, rand)

    def _body(self, rand: Randomizer, kind: str) -> Figure:
        if kind in ("biped", "legless"):
            return make_biped(rand, legs=kind == "biped")
        if kind == "anny":
            return rand.pick(*self.humans)
        # A family's members share one body, so a large family is not worth its number.
        family = rand.weighted({name: len(members) ** 0.4 for name, members in self.families.items()})
        return rand.pick(*self.families[family])


def load_sources(rigs: Path, work: Path) -> Sources:
    return Sources(load_families(rigs), Memory(work, verbose=0).cache(_anny_figures)(ANNY_BODIES))


def make_example(figure: Figure, rand: Randomizer) -> Example:
    surface = sample_surfaces(figure.vertices, figure.faces, SAMPLES, rand.rng)[0]
    cloud = make_cloud(surface)
    weights = surface.interpolate(figure.weights).clip(min=0)
    weights /= weights.sum(axis=1, keepdims=True)
    joints = (figure.joints - cloud.centre) / cloud.scale
    return Example(cloud, weights.astype(np.float16), joints, figure.has_front, figure.family)


def _anny_figures(count: int) -> list[Figure]:
    from training.human.anny_bodies import random_bodies

    figures = []
    for body in random_bodies(count, seed=0):
        weights = np.pad(body.weights, ((0, 0), (0, len(LABELS) - body.weights.shape[1]))).astype(np.float32)
        figures.append(Figure(body.vertices, body.faces, weights, body.joints))
    return figures
