"""Trains the lifter: `python -m training.lifter.train FOLDER_OF_BVH WORK_FOLDER`, after `training.lifter.sightings`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.lifter.errors import ErrorModel
from training.lifter.examples import batch, load_takes
from training.lifter.motions import load_motions
from training.optimise import optimise
from vidanimator.capture.fit.lifter import CORRECTION, LIFTER_FILE, Lifter
from vidanimator.networks.weight_files import load_weights, save_weights

BATCH = 20  # examples
TAKES, HELD_OUT_TAKES = 1200, 60
HELD_OUT = 12  # one motion in this many


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motions", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--bfloat16", action="store_true", help="faster on a CPU that supports it")
    parser.add_argument("--start-from", type=Path, help="a file of weights to go on from")
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    motions, pose_model = load_motions(options.motions, options.work), ErrorModel(options.work)
    takes = load_takes([motion for i, motion in enumerate(motions) if i % HELD_OUT], TAKES, options.work, "takes")
    others = load_takes(motions[::HELD_OUT], HELD_OUT_TAKES, options.work, "held-out")
    held_out, network = batch(others, pose_model, 128, np.random.default_rng(0)), Lifter()
    if options.start_from:
        load_weights(network, options.start_from).train()

    def errors(examples: tuple[np.ndarray, ...]) -> tuple[Tensor, Tensor, Tensor]:
        inputs, corrections, planted, counts = map(torch.from_numpy, examples)
        outputs = network(inputs).float()
        apart = (outputs[..., :-4].reshape(corrections.shape) - corrections) * counts[..., None]
        return apart, outputs[..., -4:] * counts[..., -4:], planted

    def losses(random: np.random.Generator) -> dict[str, Tensor]:
        apart, logits, planted = errors(batch(takes, pose_model, BATCH, random))
        return {
            "points": apart[..., :3].norm(dim=-1).mean(),
            "picture": 0.7 * apart[..., 3:].norm(dim=-1).mean(),
            "steps": apart.diff(dim=1).norm(dim=-1).mean(),
            "contacts": 0.3 * functional.binary_cross_entropy_with_logits(logits, planted),
        }

    def validate() -> dict[str, float]:
        apart, before = errors(held_out)[0], torch.from_numpy(held_out[1] * held_out[3][..., None])
        named = {"before": before[..., :3], "after": apart[..., :3]}
        named |= {"in the picture before": before[..., 3:], "in the picture after": apart[..., 3:]}
        return {f"mm {name}": 1000 * CORRECTION * each.norm(dim=-1).mean().item() for name, each in named.items()}

    optimise(network, losses, options.steps, options.work / "lifter.pt", validate, options.bfloat16)
    save_weights(network, LIFTER_FILE)


if __name__ == "__main__":
    main()
