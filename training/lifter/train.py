"""Trains the lifter: `python -m training.lifter.train FOLDER_OF_BVH WORK_FOLDER`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.lifter.examples import Examples, load_takes
from training.optimise import optimise
from vidanimator.capture.fit.lifter import CORRECTION, LIFTER_FILE, Lifter
from vidanimator.networks.weight_files import save_weights

BATCH = 24  # examples
VARIANTS = 8  # bodies for each motion
HELD_OUT = 12  # one file in this many


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motions", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=3500)
    parser.add_argument("--half", action="store_true", help="compute in bfloat16")
    options = parser.parse_args()
    torch.manual_seed(0)
    files, random = sorted(options.motions.glob("*.bvh")), np.random.default_rng(0)
    examples = Examples(load_takes([file for i, file in enumerate(files) if i % HELD_OUT], VARIANTS, random))
    held_out = Examples(load_takes(files[::HELD_OUT], 1, random)).batch(128, random)
    network = Lifter()

    def errors(batch: tuple[np.ndarray, ...]) -> tuple[Tensor, Tensor, Tensor]:
        inputs, corrections, planted = map(torch.from_numpy, batch)
        outputs = network(inputs).float()
        return outputs[..., :-4].reshape(corrections.shape) - corrections, outputs[..., -4:], planted

    def losses(random: np.random.Generator) -> dict[str, Tensor]:
        apart, logits, planted = errors(examples.batch(BATCH, random))
        return {
            "points": apart.norm(dim=-1).mean(),
            "steps": apart.diff(dim=1).norm(dim=-1).mean(),
            "contacts": 0.4 * functional.binary_cross_entropy_with_logits(logits, planted),
        }

    def validate() -> dict[str, float]:
        apart, logits, planted = errors(held_out)
        return {
            "mm before": 1000 * CORRECTION * float(np.linalg.norm(held_out[1], axis=-1).mean()),
            "mm after": 1000 * CORRECTION * apart.norm(dim=-1).mean().item(),
            "contacts right": ((logits > 0) == planted).float().mean().item(),
        }

    options.work.mkdir(parents=True, exist_ok=True)
    optimise(network, losses, options.steps, options.work / "lifter.pt", validate, options.half)
    save_weights(network, LIFTER_FILE)


if __name__ == "__main__":
    main()
