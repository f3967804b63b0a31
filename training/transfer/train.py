"""Trains the learned transfer: `python -m training.transfer.train FOLDER_OF_RIGGED_GLBS`.

The right answer for a figure in a pose is its own true rig, with each limb pointing where the human's does.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training.optimise import optimise
from training.rigging.dataset import load_examples
from training.rigging.sources import Example, load_sources
from training.transfer.poses import random_poses
from vidanimator.model.human.joints import PARENTS, side_joints
from vidanimator.model.kinematics import local_to_world, swing
from vidanimator.model.roles import SIDES
from vidanimator.model.skin import bone_transforms
from vidanimator.networks.weight_files import save_weights
from vidanimator.rigging.automatic import rig_mesh
from vidanimator.rigging.labels import FORELEGS, labels_to_parts
from vidanimator.transfer.learned import WEIGHTS_FILE, human_source
from vidanimator.transfer.learned_network import POINTS, TransferNetwork, make_shapes

BATCH = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs, a subfolder for each family")
    parser.add_argument("--examples", type=int, default=8000)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--jobs", type=int, default=-1, help="processes that make examples")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for examples and checkpoints")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    examples = load_examples(load_sources(options.rigs, options.work), options.examples, options.work, options.jobs)
    figures = [_sampled(example) for example in examples if not example.weights[:, FORELEGS].any()]
    torch.manual_seed(0)
    network = TransferNetwork()

    def losses(rng: np.random.Generator) -> dict[str, Tensor]:
        chosen = [figures[index] for index in rng.integers(len(figures), size=BATCH)]
        points, weights, joints = (np.stack(column) for column in zip(*chosen, strict=True))
        rotations, source, target = random_poses(BATCH, rng), human_source(rig_mesh), make_shapes(points, weights)
        turns, shifts = network(source.rest, *source.pose(rotations), target)
        ours = _skinned(target.points, target.weights, torch.cat([turns, shifts[..., None]], dim=-1))
        truth = _skinned(target.points, target.weights, torch.tensor(_true_transforms(joints, rotations)).float())
        return {"error in % of height": 100 * (ours - truth).norm(dim=-1).mean()}

    optimise(network, losses, options.steps, options.work / "transfer.pt", dict, half=False)
    save_weights(network, options.out)


def _sampled(example: Example) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points, weights and joints, in heights and centred on the points."""
    points, height = example.cloud.points[:POINTS], np.ptp(example.cloud.points[:, 1])
    centre, weights = points.mean(axis=0), labels_to_parts(example.weights[:POINTS].astype(np.float32))
    return (points - centre) / height, weights, (example.joints - centre) / height


def _true_transforms(joints: np.ndarray, rotations: np.ndarray) -> np.ndarray:
    human = human_source(rig_mesh).joints
    turns = local_to_world(PARENTS, rotations, np.zeros_like(joints))[0]
    for side in SIDES:
        for names in (("Arm", "ForeArm"), ("ForeArm", "Hand", "Hand"), ("UpLeg", "Leg"), ("Leg", "Foot")):
            joint, tip, *carried = side_joints(side, *names)
            swung = swing(joints[:, tip] - joints[:, joint], np.tile(human[tip] - human[joint], (len(joints), 1)))
            turns[:, [joint, *carried]] @= swung[:, None]
    positions = joints.copy()
    for joint, parent in enumerate(PARENTS[1:], 1):
        offsets = joints[:, joint] - joints[:, parent]
        positions[:, joint] = positions[:, parent] + np.einsum("fab,fb->fa", turns[:, parent], offsets)
    return np.concatenate(
        [bone_transforms(*each) for each in zip(joints, turns[:, None], positions[:, None], strict=True)]
    )


def _skinned(points: Tensor, weights: Tensor, transforms: Tensor) -> Tensor:
    """Centred, as a mesh's place is the path's business."""
    blended = (weights @ transforms.flatten(2)).unflatten(-1, (3, 4))
    posed = (blended[..., :3] * points[:, :, None]).sum(dim=-1) + blended[..., 3]
    return posed - posed.mean(dim=1, keepdim=True)


if __name__ == "__main__":
    main()
