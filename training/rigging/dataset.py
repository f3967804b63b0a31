"""Examples, made once and kept in numbered shards."""

from pathlib import Path

import joblib

from training.rigging.randomizer import Randomizer
from training.rigging.sources import Example, Sources, make_example

SHARD = 500  # examples


def load_examples(sources: Sources, count: int, work: Path, jobs: int) -> list[Example]:
    """Shards that `work` already holds are reused: empty it after changing a generator."""
    paths = [work / f"examples-{seed:03}.joblib" for seed in range(count // SHARD)]
    missing = [(seed, path) for seed, path in enumerate(paths) if not path.exists()]
    joblib.Parallel(jobs, verbose=5)(joblib.delayed(_write_shard)(sources, seed, path) for seed, path in missing)
    return [example for path in paths for example in joblib.load(path)]


def _write_shard(sources: Sources, seed: int, path: Path) -> None:
    rand = Randomizer(seed)
    joblib.dump([make_example(sources.draw(rand), rand) for _ in range(SHARD)], path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)
