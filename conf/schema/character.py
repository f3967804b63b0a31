"""`character`: the mesh, and how it stands."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from vidanimator.conf.schema import readers
from vidanimator.errors import InputError

AUTO = "auto"
_AXIS = readers.one_of(AUTO, "x", "y", "z", "-x", "-y", "-z")


@dataclass(frozen=True)
class CharacterConfig:
    path: Annotated[Path | None, readers.path] = None
    up: Annotated[str, _AXIS] = AUTO
    forward: Annotated[str, _AXIS] = AUTO
    # The checksum of the file that `up` and `forward` were guessed for. For any other file they are `auto`.
    guessed_for: Annotated[str | None, readers.text] = None
    height: Annotated[float | None, readers.number(0.01, 100, "metres")] = None

    @property
    def file(self) -> Path:
        if self.path is None:
            raise InputError("The project has no character.path; set it to a mesh.")
        return self.path
