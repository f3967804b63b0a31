"""A folder of OBJ files: a rest mesh, and the same mesh in each frame. Light to import."""

import re
from itertools import pairwise
from pathlib import Path

from vidanimator.errors import InputError

MOST_FRAMES = 18_000
_REST = re.compile(r"(?<![a-z])(rest|t[-_ ]?pose)", re.IGNORECASE)


def list_sequence(folder: Path) -> tuple[Path, list[Path]]:
    """The rest mesh, and the frames in the order of the last number in their names."""
    files = [path for path in sorted(folder.iterdir()) if path.suffix.lower() == ".obj" and path.name[0] != "."]
    rests = [path for path in files if _REST.search(path.stem)]
    if len(rests) != 1:
        found = f"{len(rests)} rest meshes" if rests else "no rest mesh"
        raise InputError(f"The folder {folder} has {found}; beside the OBJ frames it needs one file named rest.obj.")
    numbered: dict[int, Path] = {}
    for path in files:
        if path != rests[0]:
            if not (numbers := re.findall(r"[0-9]+", path.stem)):
                raise InputError(f"{path} has no frame number in its name; number it or move it out of the folder.")
            if (twin := numbered.setdefault(int(numbers[-1]), path)) != path:
                raise InputError(f"{twin} and {path.name} have the same frame number; keep one sequence in a folder.")
    if not 0 < len(numbered) <= MOST_FRAMES:
        raise InputError(f"The folder {folder} has {len(numbered)} OBJ frames; it needs from 1 to {MOST_FRAMES:,}.")
    order = sorted(numbered)
    step = min((after - before for before, after in pairwise(order)), default=1)
    if gap := next((before + step for before, after in pairwise(order) if after - before != step), None):
        raise InputError(f"The folder {folder} lacks frame {gap}; add it, or number the frames evenly.")
    return rests[0], [numbered[number] for number in order]
