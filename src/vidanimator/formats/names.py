"""Names as files need them."""

from collections.abc import Iterable
from itertools import count


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each one that has come before."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name}_{number}" for number in count(2))
        taken[next(each for each in numbered if each not in taken) if name in taken else name] = None
    return list(taken)
