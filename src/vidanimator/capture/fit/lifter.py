"""A small temporal network that knows how people move. `training/lifter/` trains it.

From a second either side of a frame, it corrects the pose model's 3D landmarks, chiefly in depth, and says which heels
and toes are on the floor. It sees the person from a camera that looks straight at their hips, so travel is no clue.
"""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from jaxtyping import Float
from scipy.special import expit
from torch import Tensor, nn
from torch.nn import functional

from vidanimator.capture.fit.body_model import MARKER, markers
from vidanimator.networks.weight_files import load_weights

LIFTER_FILE = Path(__file__).with_name("lifter.npz")
RATE = 30.0  # frames a second
WIDTH = 160
DILATIONS = (1, 2, 4, 8, 16, 1)  # frames to the neighbours that each block looks at
POINTS = [MARKER["nose"], *markers("ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe")]
TWINS = [0, *(index + 1 if index % 2 else index - 1 for index in range(1, len(POINTS)))]
HIPS = [POINTS.index(marker) for marker in markers("hip")]
FEATURES = 7 * len(POINTS) + 1
SPREAD, CORRECTION, STEP = 0.3, 0.1, 0.04  # metres that are 1 in a position, an output and a move between frames

Flat = Float[np.ndarray, "*batch frames points 2"]
Solid = Float[np.ndarray, "*batch frames points 3"]


class Lifter(nn.Module):
    """Dilated convolutions over time, from (batch, frames, FEATURES) to each frame's corrections and contacts."""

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


def features(flat: Flat, solid: Solid, distance: Float[np.ndarray, "*batch frames"]) -> np.ndarray:
    """`flat` is the picture in metres at the hips' distance, `solid` the model's 3D estimate; both from the hips."""
    steps = np.diff(flat, axis=-3, prepend=flat[..., :1, :, :]).clip(-4 * STEP, 4 * STEP)
    points = np.concatenate([flat / SPREAD, solid / SPREAD, steps / STEP], axis=-1)
    return np.concatenate([points.reshape(*distance.shape, -1), 3 / distance[..., None]], axis=-1, dtype=np.float32)


def lift(flat: Flat, solid: Solid, distance: Float[np.ndarray, " frames"]) -> tuple[Solid, np.ndarray]:
    """What to add to `solid`, and the chance that each heel and toe is planted. A mirrored run is averaged in."""
    flip = np.array([-1, 1, 1])
    plain = run_network(features(flat, solid, distance))
    mirrored = run_network(features(flat[:, TWINS] * flip[:2], solid[:, TWINS] * flip, distance))
    corrections = plain[:, :-4].reshape(solid.shape) + mirrored[:, :-4].reshape(solid.shape)[:, TWINS] * flip
    return CORRECTION * corrections / 2, expit((plain[:, -4:] + mirrored[:, [-3, -4, -1, -2]]) / 2)


def run_network(inputs: Float[np.ndarray, "frames features"]) -> Float[np.ndarray, "frames outputs"]:
    with torch.inference_mode():
        return _trained()(torch.from_numpy(inputs)[None])[0].numpy()


@cache
def _trained() -> Lifter:
    return load_weights(Lifter(), LIFTER_FILE)
