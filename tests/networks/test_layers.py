import torch
from torch.nn import functional

from vidanimator.networks.layers import EdgeConv


def test_edge_conv_and_its_gradient_against_the_formula_edge_by_edge():
    torch.manual_seed(0)
    layer, features, points = EdgeConv(5, 7, reach=0.5), torch.randn(2, 30, 5), torch.randn(2, 30, 3)
    near, cloud = torch.rand(2, 12, 30).argsort()[..., :4], torch.arange(2)[:, None, None]
    edges = layer.sent(features[cloud, near]) + layer.offset((points[cloud, near] - points[:, :12, None]) / 0.5)
    expected = functional.gelu(edges.amax(dim=2) + layer.kept(features[:, :12]))
    got = layer(features, points, near + 30 * cloud)
    torch.testing.assert_close(got, expected)
    torch.testing.assert_close(*(torch.autograd.grad(each.sum(), layer.sent.weight) for each in (got, expected)))
