import subprocess
import sys

# A stand-in for torch that calls SciPy halfway through its own import, as another thread might.
TORCH = """
from scipy.spatial.transform import Rotation
from scipy._lib.array_api_compat import is_torch_array

assert not is_torch_array(Rotation.identity().as_quat())

class Tensor: ...
"""


def test_scipy_works_while_torch_is_half_imported(tmp_path):
    (tmp_path / "torch.py").write_text(TORCH)
    script = "import vidanimator.engine.importing, torch; assert torch.Tensor.__module__ == 'torch'"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0
