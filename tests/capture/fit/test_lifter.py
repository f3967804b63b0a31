from dataclasses import replace

import numpy as np

from tests.capture.fit.test_fit import part
from training.lifter.examples import Examples, takes_of
from vidanimator.capture.fit.lifter import run_network
from vidanimator.edits.patches import PosePatch
from vidanimator.edits.playback import adjust_playback
from vidanimator.edits.pose import apply_pose_patches
from vidanimator.model.human.contacts import foot_contacts


def test_it_lessens_the_errors_on_a_dance_that_it_never_saw(truth):
    random = np.random.default_rng(0)
    inputs, corrections, planted = Examples(takes_of([truth], 1, random)).batch(16, random)
    outputs = np.array([run_network(example) for example in inputs])
    left = corrections - outputs[..., :-4].reshape(corrections.shape)
    assert np.linalg.norm(left, axis=-1).mean() < 0.75 * np.linalg.norm(corrections, axis=-1).mean()
    assert np.mean((outputs[..., -4:] > 0) == planted) > 0.8


def test_a_stored_contact_holds_a_creeping_foot_until_a_patch_moves_it(truth):
    creeping = part(truth, [130] * 30)
    creeping = creeping.with_root(creeping.root + np.outer(np.arange(30), [0, 0, 0.015]))
    assert foot_contacts(creeping).still.max() == 0
    stored = replace(creeping, contacts=np.ones((30, 2)))
    assert foot_contacts(stored).still.min() == 1

    lift = PosePatch(time=0.5, joint="LeftUpLeg", rotate=(-50, 0, 0), blend=0.25)
    patched = apply_pose_patches(stored, [lift])
    contacts = foot_contacts(patched)
    assert contacts.still[12:18, 0].max() == 0
    assert contacts.clearance[15, 0] > 0.15
    assert contacts.still[:5].min() == contacts.still[:, 1].min() == 1
    assert list(adjust_playback(patched, mirror=True).contacts[15]) == [1, 0]
