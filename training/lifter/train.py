"""Trains the lifter: `python -m training.lifter.train FOLDER_OF_BVH WORK_FOLDER`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.lifter.examples import Examples, load_takes
from training.optimise import optimise
from vidanimator.capture.fit.lifter import CORRECTION, DILATIONS, FEATURES, LIFTER_FILE, POINTS

WIDTH = 160
BATCH = 24  # examples
VARIANTS = 8  # bodies for each motion
HELD_OUT = 12  # one file in this many


class Lifter(nn.Module):
    """`capture.lifter.run_network` is the same in NumPy."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(FEATURES, WIDTH), nn.Linear(WIDTH, 3 * len(POINTS) + 4)
        self.ins = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.outs = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in DILATIONS)

    def forward(self, inputs: Tensor) -> Tensor:
        state = self.first(inputs)
        for reach, inward, outward in zip(DILATIONS, self.ins, self.outs, strict=True):
            now = functional.rms_norm(state, (WIDTH,), eps=1e-5)
            held = torch.cat([now[:, :1].expand(-1, reach, -1), now, now[:, -1:].expand(-1, reach, -1)], dim=1)
            near = torch.cat([held[:, : -2 * reach], now, held[:, 2 * reach :]], dim=-1)
            state = state + outward(inward(near).relu())
        return self.last(functional.rms_norm(state, (WIDTH,), eps=1e-5))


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
    weights: dict = {name: value.half().numpy() for name, value in network.state_dict().items()}
    np.savez_compressed(LIFTER_FILE, **weights)


if __name__ == "__main__":
    main()
