import numpy as np

from tests.figures import dancing, posed, stocky
from vidanimator.body.skeleton import JOINTS
from vidanimator.character.animation import skin_points
from vidanimator.transfer.geometric import transfer_motion
from vidanimator.transfer.learned import transfer_learned


def test_the_learned_transfer_is_near_the_geometric_one_and_far_better_than_none():
    character, rig = stocky()
    geometric, learned = (transfer(dancing(), character, rig) for transfer in (transfer_motion, transfer_learned))
    expected = posed(character, geometric, 10)
    rigid = [
        skin_points(character.mesh.vertices, np.ones((len(expected[0]), 1)), each[:1])
        for each in geometric.transforms()[::10]
    ]

    def error(frames):
        return np.linalg.norm(frames - expected, axis=2).mean() / character.height

    assert learned.skin.names == JOINTS
    assert 0 < error(posed(character, learned, 10)) < min(0.04, error(np.array(rigid)) / 4)
