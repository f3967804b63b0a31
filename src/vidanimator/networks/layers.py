"""The layers that the networks share."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vidanimator.networks.geometric import MaxAggregation


class EdgeConv(nn.Module):
    """`max over j of (A x_j + P (p_j - p_i)) + B x_i`: the edge function is linear, so it runs once a point."""

    def __init__(self, inputs: int, outputs: int, reach: float) -> None:
        super().__init__()
        self.reach = reach
        self.sent, self.kept = nn.Linear(inputs, outputs, bias=False), nn.Linear(inputs, outputs)
        self.offset = nn.Linear(3, outputs, bias=False)
        # Not through MessagePassing, which leaves a generated module in the temporary folder in every process.
        self.pool = MaxAggregation()

    def forward(self, features: Tensor, points: Tensor, sources: Tensor) -> Tensor:
        """`sources` lists the neighbours of each cloud's first points; those points get new features."""
        clouds, targets, degree = sources.shape
        # Half precision cannot hold the small difference between two large positions.
        with torch.autocast(points.device.type, enabled=False):
            place = self.offset(points / self.reach)
        messages = (self.sent(features) + place).flatten(0, 1).index_select(0, sources.flatten())
        receivers = torch.arange(len(messages), device=sources.device) // degree
        pooled = self.pool(messages, receivers, dim_size=clouds * targets).view(clouds, targets, -1)
        return functional.gelu(pooled - place[:, :targets] + self.kept(features[:, :targets]))


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(inputs), nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))
