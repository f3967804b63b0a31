"""The Python API. It imports the rest when called, so that `import vidanimator` costs nothing."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from vidanimator.project.result import Result

DEFAULT_OUT = "out"


def animate(
    source: str | PathLike[str],
    character: str | PathLike[str],
    *,
    out: str | PathLike[str] = DEFAULT_OUT,
    patches: Sequence[Mapping[str, Any]] = (),
    overrides: Iterable[str] | Mapping[str, Any] = (),
) -> Result:
    """Make the mesh `character` perform the motion in `source`, a video or a BVH file, and write the results in `out`.

    `patches` are mappings, as in a project file. `overrides` are strings as on the command line, such as
    `["polish=none", "outputs=[glb]"]`, or a mapping, such as `{"motion.fps": 24}`. Bad input raises InputError.
    """
    from vidanimator.flows.animate import animate_project
    from vidanimator.project.load import project_from_paths, typed_path

    return animate_project(project_from_paths(source, character, patches, overrides), typed_path("out", out))


def run(
    project: str | PathLike[str],
    *,
    out: str | PathLike[str] = DEFAULT_OUT,
    overrides: Iterable[str] | Mapping[str, Any] = (),
) -> Result:
    """Run the project file `project`. `out` and `overrides` are as for `animate`."""
    from vidanimator.flows.animate import animate_project
    from vidanimator.project.load import project_from_file, typed_path

    return animate_project(project_from_file(project, overrides), typed_path("out", out))
