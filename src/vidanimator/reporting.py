"""How library code speaks to whoever is waiting for it. Private."""


class Reporter:
    """Receives a stage's progress and warnings. This base class drops them."""

    def progress(self, done: int, total: int) -> None:
        """Say that `done` of `total` steps are finished."""

    def warn(self, message: str) -> None:
        """Say something that the user should know about the result."""


SILENT = Reporter()
