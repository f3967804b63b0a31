import subprocess
import sys

SCRIPT = """
import sys, torch, vidanimator.networks.geometric, torch_geometric
assert "torch._dynamo" not in sys.modules
assert torch_geometric.is_torch_instance(1, int) and torch._dynamo.OptimizedModule
"""


def test_torch_s_compiler_loads_only_when_something_uses_it():
    assert subprocess.run([sys.executable, "-c", SCRIPT]).returncode == 0
