"""Read the mesh, and stand it upright on the floor."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from vidanimator.engine.task import TaskContext, cached_task, deciding_task

if TYPE_CHECKING:
    from vidanimator.engine.artifact import Artifact
    from vidanimator.model.character import Character
    from vidanimator.model.mesh import Mesh


@cached_task
def load_mesh(context: TaskContext, path: Path) -> Mesh:
    from vidanimator.formats.meshes import read_mesh

    return read_mesh(path, context)


@deciding_task
def guess_axes(context: TaskContext, mesh: Artifact[Mesh], axes: tuple[str, str], device: str) -> tuple[str, str]:
    """Settle `up` and `forward` where the project leaves them on `auto`."""
    from vidanimator.rigging.orientation import settle_axes

    return settle_axes(mesh.load(), *axes, context, device)


@cached_task
def character(
    context: TaskContext, mesh: Artifact[Mesh], axes: tuple[str, str] | Artifact[tuple[str, str]], height: float | None
) -> Character:
    from vidanimator.rigging.upright import stand_upright

    return stand_upright(mesh.load(), *(axes if isinstance(axes, tuple) else axes.load()), height, context)
