"""The networks of the paper's transfer (section 4.4): a mesh encoder and a transformation decoder."""

from dataclasses import dataclass

import numpy as np
import torch
from jaxtyping import Float
from scipy.spatial import KDTree
from torch import Tensor, nn

from vidanimator.model.human.joints import JOINTS
from vidanimator.networks.layers import EdgeConv, perceptron

POINTS = 256  # surface samples that stand for a mesh
NEIGHBOURS = 6
WIDTH = 48  # of a part's features
HIDDEN = 256


@dataclass(frozen=True)
class Shapes:
    """A batch of sampled meshes, each in heights and centred on its samples' mean."""

    points: Tensor  # (batch, points, 3)
    weights: Tensor  # (batch, points, parts)
    neighbours: Tensor  # (batch, points, neighbours)

    def shares(self) -> Tensor:
        """(batch, parts, points): the weights, summing to 1 over each part. An absent part has nearly none."""
        return (self.weights / (self.weights.sum(dim=1, keepdim=True) + 0.02)).transpose(1, 2)

    def to(self, device: torch.device) -> "Shapes":
        return Shapes(self.points.to(device), self.weights.to(device), self.neighbours.to(device))

    def centres(self) -> Tensor:
        return self.shares() @ self.points


def make_shapes(
    points: Float[np.ndarray, "batch points 3"], weights: Float[np.ndarray, "batch points parts"]
) -> Shapes:
    neighbours = np.stack([KDTree(each).query(each, NEIGHBOURS + 1)[1][:, 1:] for each in points])
    centred = points - points.mean(axis=1, keepdims=True)
    return Shapes(torch.tensor(centred).float(), torch.tensor(weights).float(), torch.tensor(neighbours))


class MeshEncoder(nn.Module):
    """EdgeConv on the samples, pooled into parts by the skinning weights."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(6 + len(JOINTS), WIDTH)
        self.layers = nn.ModuleList(EdgeConv(WIDTH, WIDTH, reach=0.08) for _ in range(2))

    def forward(self, shapes: Shapes) -> Tensor:
        within = shapes.points - shapes.weights @ shapes.centres()
        features = self.embed(torch.cat([3 * shapes.points, 12 * within, 2 * shapes.weights], dim=-1))
        batch, points = shapes.points.shape[:2]
        sources = shapes.neighbours + points * torch.arange(batch, device=features.device)[:, None, None]
        for layer in self.layers:
            features = features + layer(features, shapes.points, sources)
        return shapes.shares() @ features


class TransferNetwork(nn.Module):
    """Predicts each part's rigid transform for the target, as a correction to the human's."""

    def __init__(self) -> None:
        super().__init__()
        parts = len(JOINTS)
        self.encoder = MeshEncoder()
        self.whole_target = nn.Linear(parts * (WIDTH + 3), 128)
        self.whole_pose = nn.Linear(parts * 3, 64)
        self.part = nn.Parameter(torch.randn(parts, HIDDEN) * 0.3)
        self.gather = nn.Linear(3 * WIDTH + 128 + 64 + 21, HIDDEN)
        self.decoder = nn.ModuleList(perceptron(HIDDEN, HIDDEN, HIDDEN) for _ in range(2))
        self.answer = nn.Linear(HIDDEN, 9)
        nn.init.zeros_(self.answer.weight)

    def forward(self, rest: Shapes, posed: Shapes, turns: Tensor, target: Shapes) -> tuple[Tensor, Tensor]:
        """`turns` are the human's parts' rotations. Returns each target part's rotation and shift.

        The batch axis of `rest` and `target` may be 1, to serve every frame of `posed`.
        """
        at_rest, in_pose, on_target = self.encoder(rest), self.encoder(posed), self.encoder(target)
        centres, moves = target.centres(), posed.centres() - rest.centres()
        apart = centres - rest.centres()
        pieces = [
            on_target,
            at_rest,
            in_pose - at_rest,
            self.whole_target(torch.cat([on_target, 6 * centres], dim=-1).flatten(1))[:, None],
            self.whole_pose(6 * moves.flatten(1))[:, None],
            turns.flatten(2),
            6 * moves,
            3 * centres,
            6 * apart,
            6 * (turns @ apart[..., None])[..., 0],
        ]
        hidden = self.gather(torch.cat([piece.expand(*moves.shape[:2], -1) for piece in pieces], dim=-1)) + self.part
        for block in self.decoder:
            hidden = hidden + block(hidden)
        spin, own, world = (0.3 * self.answer(hidden).float()).split(3, dim=-1)
        with torch.autocast(turns.device.type, enabled=False):
            skew = torch.cross(torch.eye(3, device=spin.device)[None, None], spin[..., None, :], dim=-1) / 2
            # Cayley's map from three numbers to a rotation.
            spun = turns @ (torch.eye(3, device=spin.device) + 2 * (skew + skew @ skew) / _cayley_norm(spin))
            placed = centres + moves + 0.3 * (world + (turns @ own[..., None])[..., 0])
            return spun, placed - (spun @ centres[..., None])[..., 0]


def _cayley_norm(spin: Tensor) -> Tensor:
    return 1 + spin.square().sum(dim=-1)[..., None, None] / 4
