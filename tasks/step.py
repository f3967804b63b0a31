"""A node of the stage graph."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Step:
    """One cached call of `run` in a task's module. A stage has one step or a few."""

    stage: str
    task: str  # the module's name in this package
    # What `run` is given. A Step stands for its result, and a Path is keyed by the file's bytes.
    arguments: Mapping[str, object]
    # What else the result depends on, such as files that the library opens by itself.
    depends: object = None
    # The name of the file that `run` writes, in place of returning a value. Its path is passed as `file`.
    file: str | None = None
    # Later steps are keyed by this step's value, a tuple of words, as if the project had spelt it out.
    by_value: bool = False

    @property
    def module(self) -> str:
        return f"{__package__}.{self.task}"

    @property
    def inputs(self) -> list["Step"]:
        return [argument for argument in self.arguments.values() if isinstance(argument, Step)]
