"""Names as people type them: in any letter case, with any separator, or misspelt."""

import functools
import re
from collections.abc import Iterable

LETTERS_A_SLIP = 4  # a hint allows one wrong, missing or swapped letter in so many


@functools.lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return re.sub(r"(?<=\w)[\s_-]+", "", name.strip().lower())


def match_name(name: object, valid: Iterable[str]) -> str | None:
    """The valid name that `name` spells, in any letter case and with any separators between its words."""
    folded = _fold(str(name))
    return next((option for option in valid if _fold(option) == folded), None)


def nearest_name(name: object, valid: Iterable[str]) -> str | None:
    """The valid name of which `name` is likely a misspelling, if there is one."""
    folded = _fold(str(name)[:100])
    slips, nearest = min(((_slips(folded, _fold(option)), option) for option in valid), default=(0, None))
    word = min(folded.split("."), key=len)  # a long section's name says nothing for a short key in it
    return nearest if slips <= max(len(word) // LETTERS_A_SLIP, 1) else None


def _slips(first: str, second: str) -> int:
    """The optimal string alignment distance."""
    rows = [list(range(len(second) + 1))]
    for i, letter in enumerate(first, 1):
        rows.append([i])
        for j, other in enumerate(second, 1):
            cost = min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + (letter != other))
            swapped = i > 1 and j > 1 and letter == second[j - 2] and other == first[i - 2]
            rows[i].append(min(cost, rows[i - 2][j - 2] + 1) if swapped else cost)
    return rows[-1][-1]
