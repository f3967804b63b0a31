"""How library code speaks to whoever is waiting for it. Private."""

from pathlib import Path

Points = list[list[list[float]]]  # for each person, the x and y of 33 landmarks, as shares of the upright picture


class Reporter:
    """Receives a stage's progress and warnings. This base class drops them."""

    def progress(self, done: int, total: int) -> None:
        """Say that `done` of `total` steps are finished."""

    def glimpse(self, time: float, points: Points) -> None:
        """Show who has just been found, at `time` seconds of the video."""

    def warn(self, message: str) -> None:
        """Say something that the user should know about the result."""

    def read_file(self, path: Path) -> None:
        """Say that the result depends on `path`, before looking at it.

        It is a file that is about to be read, a place where one was looked for, or a folder whose names are listed.
        """


SILENT = Reporter()
