"""Move the actor as the human moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vidanimator.engine.task import TaskContext, cached_task

if TYPE_CHECKING:
    from vidanimator.engine.artifact import Artifact
    from vidanimator.model.actor import Actor
    from vidanimator.model.clip import Clip
    from vidanimator.transfer.settings import TransferSettings


@cached_task
def transfer(context: TaskContext, human: Artifact[Clip], actor: Artifact[Actor], settings: TransferSettings) -> Clip:
    from vidanimator.transfer.geometric import transfer_motion

    return transfer_motion(human.load(), actor.load(), settings)


@cached_task
def learned_transfer(context: TaskContext, human: Artifact[Clip], actor: Artifact[Actor], device: str) -> Clip:
    """With the paper's network."""
    from vidanimator.rigging.automatic import rig_mesh
    from vidanimator.transfer.learned import transfer_learned

    return transfer_learned(human.load(), actor.load(), rig_mesh, device=device)
