import importlib
import sys

FILES = {
    "__init__": "",
    "constants": "GAIN = 2\n",
    "callee": "from numba import njit\nfrom probe import constants\ngained = njit(lambda x: constants.GAIN * x)\n",
    "caller": "from vidanimator.model.compiling import compiled\nfrom probe.callee import gained\n"
    "@compiled()\ndef kernel(x):\n    return gained(x)\n",
    "unrelated": "",
}


def test_a_kernel_is_compiled_again_only_when_code_that_it_reaches_changes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "probe").mkdir()

    def run(**files):
        """The result as a new process would get it, and whether the machine code came from the disk."""
        for name, text in files.items():
            (tmp_path / "probe" / f"{name}.py").write_text(text)
        importlib.invalidate_caches()
        importlib.reload(importlib.import_module("vidanimator.model.compiling"))
        kernel = importlib.import_module("probe.caller").kernel
        result = kernel(10), bool(kernel.stats.cache_hits)
        for name in [name for name in sys.modules if name.partition(".")[0] == "probe"]:
            del sys.modules[name]
        return result

    assert run(**FILES) == (20, False)
    assert run(unrelated="EDITED = True\n") == (20, True)
    assert run(constants="GAIN = 3\n") == (30, False)
    assert run(callee=FILES["callee"].replace("* x", "+ x")) == (13, False)
