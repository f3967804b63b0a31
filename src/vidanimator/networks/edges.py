"""EdgeConv's maximum over a point's edges in training, where it must have a cheap gradient."""

import torch
from torch import Tensor
from torch.nn import functional
from torch_geometric.nn import MessagePassing


class _Winners(MessagePassing):
    def forward(self, sent: Tensor, edges: Tensor, targets: int, degree: int) -> Tensor:
        return self.propagate(edges, x=sent, degree=degree, size=(len(sent), targets))

    def aggregate(self, inputs: Tensor, degree: int) -> Tensor:
        """Which of a point's edges holds each channel's maximum. Every point has the same number, in a row."""
        edges = inputs.view(-1, degree, 1, inputs.shape[-1]).permute(0, 3, 1, 2)
        return functional.max_pool2d(edges, (degree, 1), return_indices=True)[1].flatten(1)


_WINNERS = _Winners(aggr=None, node_dim=0)


def strongest_messages(sent: Tensor, sources: Tensor) -> Tensor:
    """`sent[sources].amax(dim=1)`. Only each channel's winning edge has a gradient, so only that one is traced."""
    targets, degree = sources.shape
    edges = torch.stack([sources.flatten(), torch.arange(sources.numel(), device=sources.device) // degree])
    with torch.no_grad():
        winners = _WINNERS(sent, edges, targets, degree)
    return sent.gather(0, sources.gather(1, winners))
