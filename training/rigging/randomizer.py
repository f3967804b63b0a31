"""Random choices in the terms that the generators use."""

from typing import TypeVar

import numpy as np

Option = TypeVar("Option")


class Randomizer:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.boxy = False  # while a figure made of boxes is being built

    def __call__(self, low: float, high: float) -> float:
        """Uniform."""
        return low + (high - low) * self.rng.random()

    def size(self, low: float, high: float) -> float:
        """Uniform in the logarithm, so that small and large are as likely."""
        return low * (high / low) ** self.rng.random()

    def angle(self, low: float, high: float) -> float:
        """Radians, from limits in degrees."""
        return float(np.radians(self(low, high)))

    def count(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *options: Option) -> Option:
        return options[self.rng.integers(len(options))]

    def weighted(self, odds: dict[Option, float]) -> Option:
        shares = np.array(list(odds.values()))
        return list(odds)[self.rng.choice(len(odds), p=shares / shares.sum())]
