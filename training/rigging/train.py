"""Trains the rigging and orientation networks: `python -m training.rigging.train FOLDER_OF_RIGGED_GLBS`."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.optimise import optimise
from training.rigging.dataset import load_examples
from training.rigging.losses import orientation_losses, rig_losses
from training.rigging.randomizer import Randomizer
from training.rigging.sources import Example, load_sources, make_example
from vidanimator import rigging
from vidanimator.networks.weight_files import load_weights, save_weights
from vidanimator.rigging.networks import OrientationNetwork, RigNetwork

Losses = Callable[[nn.Module, Sequence[Example], np.random.Generator, str], dict[str, Tensor]]
BATCH = 12
# Each network's class, losses and steps.
NETWORKS: dict[str, tuple[type[nn.Module], Losses, int]] = {
    "rig": (RigNetwork, rig_losses, 8000),
    "orientation": (OrientationNetwork, orientation_losses, 20000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs, a subfolder for each family")
    parser.add_argument("--network", choices=NETWORKS, action="append", help="by default, both")
    parser.add_argument("--hold-out", nargs="*", default=[], metavar="FAMILY", help="validate on these, not train")
    parser.add_argument("--examples", type=int, default=18000)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--start-from", type=Path, metavar="FOLDER", help="go on from the weights in this folder")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--bfloat16", action="store_true", help="faster on a GPU, or on a CPU that supports it")
    parser.add_argument("--jobs", type=int, default=-1, help="processes that make examples")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for examples and checkpoints")
    parser.add_argument("--out", type=Path, default=Path(rigging.__file__).parent, help="for the weights")
    options = parser.parse_args()

    sources, rand = load_sources(options.rigs, options.work), Randomizer(0)
    if unknown := set(options.hold_out) - set(sources.families):
        parser.error(f"no family is named {', '.join(unknown)}; there are {', '.join(sources.families)}")
    examples = load_examples(sources, options.examples, options.work, options.jobs)
    examples = [example for example in examples if set(example.family.split("+")).isdisjoint(options.hold_out)]
    held_out = [make_example(figure, rand) for family in options.hold_out for figure in sources.families[family] * 2]
    for name in options.network or NETWORKS:
        save_weights(_train(name, examples, held_out, options), options.out / f"{name}.npz")


def _train(name: str, examples: list[Example], held_out: list[Example], options: argparse.Namespace) -> nn.Module:
    torch.manual_seed(0)
    kind, losses, steps = NETWORKS[name]
    network = load_weights(kind(), options.start_from / f"{name}.npz") if options.start_from else kind()
    network.to(options.device)

    def batch_losses(rng: np.random.Generator) -> dict[str, Tensor]:
        return losses(network, [examples[i] for i in rng.integers(len(examples), size=BATCH)], rng, options.device)

    def validate() -> dict[str, float]:
        terms = losses(network, held_out, np.random.default_rng(0), options.device) if held_out else {}
        return {term: value.item() for term, value in terms.items()}

    optimise(network, batch_losses, options.steps or steps, options.work / f"{name}.pt", validate, options.bfloat16)
    return network


if __name__ == "__main__":
    main()
