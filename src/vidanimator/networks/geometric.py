"""The layers that we take from torch-geometric.

Its import loads torch's compiler, which is two thirds of the import's time, for one function that we never call. So the
compiler is held back meanwhile. torch loads it by itself on first use.
"""

import sys
from types import ModuleType

import torch  # noqa: F401 (first, so that only torch-geometric meets the stand-in)

_COMPILER = "torch._dynamo"
_stand_in = ModuleType(_COMPILER)
sys.modules.setdefault(_COMPILER, _stand_in)
try:
    from torch_geometric.nn import MaxAggregation
finally:
    if sys.modules[_COMPILER] is _stand_in:
        del sys.modules[_COMPILER]

__all__ = ["MaxAggregation"]
