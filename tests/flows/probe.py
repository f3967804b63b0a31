"""Counts real calls of the library in a log that processes share. As a script, it is the command line with the count.

PROBE_LOG names the log. While the file PROBE_HOLD exists, the function that it names does not return.
"""

import atexit
import importlib.abc
import importlib.machinery
import os
import sys
import time
from pathlib import Path

FUNCTIONS = (
    "detect_people",
    "fit_motion",
    "resample_motion",
    "apply_pose_patches",
    "read_mesh",
    "settle_axes",
    "stand_upright",
    "predict_rig",
    "apply_weight_patches",
    "transfer_motion",
    "polish_clip",
    "write_glb",
    "write_bvh",
    "render_movie",
)
HEAVY = {"prefect", "torch", "numpy", "torch_geometric", "ai_edge_litert"}


def log(line):
    if "PROBE_LOG" in os.environ:
        with Path(os.environ["PROBE_LOG"]).open("a") as file:
            file.write(line + "\n")


def counted(name, function):
    def call(*arguments, **keywords):
        log(name)
        result = function(*arguments, **keywords)
        hold = Path(os.environ.get("PROBE_HOLD", ""))
        while hold.name == name and hold.exists():
            time.sleep(0.02)
        return result

    return call


class CountingLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module):
        super().exec_module(module)
        for name in vars(module).keys() & FUNCTIONS:
            setattr(module, name, counted(name, getattr(module, name)))


class TaskFinder(importlib.abc.MetaPathFinder):
    def find_spec(self, name, path, target=None):
        if name.startswith("vidanimator.tasks.") and (spec := importlib.machinery.PathFinder.find_spec(name, path)):
            spec.loader = CountingLoader(name, spec.origin)
            return spec
        return None


def install():
    sys.meta_path.insert(0, TaskFinder())


def watch_network(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(arguments[1], tuple):
        log(f"host:{arguments[1][0]}")
    elif event == "socket.getaddrinfo":
        log(f"host:{arguments[0]}")


if __name__ == "__main__":
    install()
    sys.addaudithook(watch_network)
    atexit.register(lambda: [log(f"module:{name}") for name in sys.modules.keys() & HEAVY])
    from vidanimator.cli.main import main

    main()
