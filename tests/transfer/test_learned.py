import numpy as np
import pytest
import torch

from tests.figures import dancing, posed, stocky
from vidanimator.model.human.joints import JOINTS
from vidanimator.model.performance import Performance
from vidanimator.model.skin import skin_points
from vidanimator.rigging.automatic import rig_mesh
from vidanimator.rigging.skinning import build_actor
from vidanimator.transfer import learned
from vidanimator.transfer.geometric import transfer_motion
from vidanimator.transfer.learned import transfer_learned


def test_the_learned_transfer_is_near_the_geometric_one_and_far_better_than_none():
    character, rig = stocky()
    actor = build_actor(character, rig)
    geometric = Performance.solo(actor, transfer_motion(dancing(), actor))
    ours = Performance.solo(actor, transfer_learned(dancing(), actor, rig_mesh))
    expected = posed(geometric, 10)
    rigid = [
        skin_points(character.mesh.vertices, np.ones((len(expected[0]), 1)), each[:1])
        for each in geometric.transforms()[::10]
    ]

    def error(frames):
        return np.linalg.norm(frames - expected, axis=2).mean() / character.height

    assert ours.lead().skeleton.names == JOINTS
    assert 0 < error(posed(ours, 10)) < min(0.04, error(np.array(rigid)) / 4)


def test_the_network_runs_wholly_on_the_chosen_device(monkeypatch):
    """torch's `meta` device refuses a tensor left on the CPU, and fails only when asked for the answer's numbers."""
    autocast, scene = torch.autocast, (dancing(), build_actor(*stocky()), rig_mesh)
    monkeypatch.setattr(torch, "autocast", lambda _, enabled: autocast("cpu", enabled=enabled))
    monkeypatch.setattr(learned, "choose_device", lambda asked, seconds: torch.device("meta"))
    with pytest.raises(NotImplementedError, match="copy out of meta"):
        transfer_learned(*scene)
