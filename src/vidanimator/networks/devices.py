"""Where a network runs: the project's key `device`."""

import torch

from vidanimator.errors import InputError

# Seconds allowed for a GPU's driver and libraries to start. It is an estimate, since no GPU has been measured.
GPU_START = 3.0


def choose_device(asked: str, cpu_seconds: float = 0.0) -> torch.device:
    """`auto` takes a GPU only for work that a laptop's CPU needs longer for than the GPU needs to start.

    `cpu_seconds` comes from the size of the work and not from a clock, so that a rerun chooses alike.
    """
    if asked == "cpu" or (asked == "auto" and cpu_seconds < GPU_START):
        return torch.device("cpu")
    if torch.accelerator.is_available() and (gpu := torch.accelerator.current_accelerator()):
        return gpu
    if asked == "gpu":
        raise InputError("device is gpu, but this build of torch finds none; set device=auto.")
    return torch.device("cpu")
