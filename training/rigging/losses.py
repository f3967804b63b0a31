"""What each network is trained to get right."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import Tensor, nn
from torch.nn import functional

from training.rigging.sources import Example
from vidanimator.model.axes import DIRECTIONS, ORIENTATIONS
from vidanimator.model.human.joints import INDEX, JOINTS, MIRROR, side_joints
from vidanimator.model.roles import SIDES
from vidanimator.rigging.encoder import make_batch
from vidanimator.rigging.labels import LABEL_MIRROR

_LIMBS = [
    side_joints(side, *names) for side in SIDES for names in (("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot"))
]
_STARTS, _ENDS = ([limb[joint + step] for limb in _LIMBS for joint in (0, 1)] for step in (0, 1))
# A limb hangs from its root, so an error there moves all of it.
_JOINT_SHARES = np.array([2.0 if index in _STARTS or name == "Head" else 1.0 for name, index in INDEX.items()])
ABSENT_SHARE = 0.15  # of the loss, for the joints of a limb that the figure lacks
JOINT_LOSS, DIRECTION_LOSS = 4.0, 1.0  # against the weights' cross-entropy


def rig_losses(
    network: nn.Module, examples: Sequence[Example], rng: np.random.Generator, device: str
) -> dict[str, Tensor]:
    clouds, all_weights, all_joints, all_shares = [], [], [], []
    for example in examples:
        matrix, weights, joints = _jiggle(rng), example.weights, example.joints
        if rng.random() < 0.5:
            matrix, weights, joints = matrix * [-1, 1, 1], weights[:, LABEL_MIRROR], joints[list(MIRROR)]
        clouds.append(example.cloud.mapped(matrix))
        all_weights.append(weights.astype(np.float32))
        all_joints.append(joints @ matrix.T)
        present, mass = np.ones(len(JOINTS)), all_weights[-1].sum(axis=0)
        for limb in _LIMBS:
            present[limb] = 1 if mass[limb].sum() > 1 else ABSENT_SHARE
        all_shares.append(present * _JOINT_SHARES / _JOINT_SHARES.mean())
    target, true_joints, shares = (
        torch.as_tensor(np.stack(values), dtype=torch.float32, device=device)
        for values in (all_weights, all_joints, all_shares)
    )
    logits, joints = network(make_batch(clouds, device))
    ours, theirs = (points[:, _ENDS] - points[:, _STARTS] for points in (joints, true_joints))
    length = theirs.norm(dim=-1, keepdim=True)
    askew = (ours / (ours.norm(dim=-1, keepdim=True) + 0.02) - theirs / (length + 0.02)).norm(dim=-1)
    return {
        "weights": (torch.xlogy(target, target) - target * logits.log_softmax(dim=-1)).sum(dim=-1).mean(),
        "joints": JOINT_LOSS * ((joints - true_joints).norm(dim=-1) * shares).mean(),
        "directions": DIRECTION_LOSS * (askew * (length[..., 0] > 0.02)).mean(),
    }


def orientation_losses(
    network: nn.Module, examples: Sequence[Example], rng: np.random.Generator, device: str
) -> dict[str, Tensor]:
    """Figures come upright, facing any of four ways, more often than lying: facing is the harder question."""
    turns = np.array(list(ORIENTATIONS.values()))
    odds = np.where(turns[:, 1, 1] > 0, 4.0, 1.0)
    turns = turns[rng.choice(len(turns), len(examples), p=odds / odds.sum())]
    clouds = [
        example.cloud.mapped(turn @ _jiggle(rng) * [rng.choice([-1, 1]), 1, 1])
        for example, turn in zip(examples, turns, strict=True)
    ]
    directions = np.array(list(DIRECTIONS.values()))
    ups, forwards = ((turns[:, :, axis] @ directions.T > 0.5).astype(float) for axis in (1, 2))
    level = (np.abs(turns[:, :, 1] @ directions.T) < 0.5) / 4
    forwards = np.where([[example.has_front] for example in examples], forwards, level)
    logits = network(make_batch(clouds, device))
    return {
        name: functional.cross_entropy(logits[:, row], torch.as_tensor(target, dtype=torch.float32, device=device))
        for row, (name, target) in enumerate((("up", ups), ("forward", forwards)))
    }


def _jiggle(rng: np.random.Generator) -> np.ndarray:
    """A slight stretch, and now and then a slight turn."""
    turn = Rotation.from_rotvec(rng.normal(0, [0.04, 0.15, 0.03]) * (rng.random() < 0.2)).as_matrix()
    return turn * np.exp(rng.normal(0, [0.07, 0.06, 0.09]))
