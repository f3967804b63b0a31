"""The files that hold a network's weights."""

from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import nn

Network = TypeVar("Network", bound=nn.Module)


def save_weights(network: nn.Module, path: Path) -> None:
    """Half precision, as plain arrays: small, and no pickle."""
    np.savez_compressed(path, **{name: value.cpu().half().numpy() for name, value in network.state_dict().items()})


def load_weights(network: Network, path: Path, device: torch.device | str = "cpu") -> Network:
    with np.load(path) as arrays:
        network.load_state_dict({name: torch.from_numpy(arrays[name]) for name in arrays.files})
    return network.eval().to(device)
