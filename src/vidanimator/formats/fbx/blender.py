"""Runs the user's Blender, without a window. Light to import."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from vidanimator.errors import InputError
from vidanimator.reporting import SILENT, Reporter

NO_BLENDER = "The fbx output needs Blender; install it, put its folder on PATH, or leave fbx out."
PATIENCE = 0.5  # seconds between two chances to stop it
_MACOS, _WINDOWS = "Blender*.app/Contents/MacOS/Blender", "Blender Foundation/Blender*/blender.exe"
# The glTF add-on of Blender 3.4 uses a name that NumPy 1.24 lacks, and Debian 12 ships that pair.
_PRELUDE = """
import sys, bpy, numpy
numpy.__dict__.setdefault("bool", bool)
arguments = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
"""


def find_blender() -> str | None:
    """The one on PATH, or else the newest where the installers for Windows and macOS put it, which is not on PATH."""
    if program := shutil.which("blender"):
        return program
    places = [("/Applications", _MACOS)]
    if programs := os.environ.get("PROGRAMFILES"):
        places.append((programs, _WINDOWS))
    found = [str(file) for folder, pattern in places for file in Path(folder).glob(pattern)]
    return max(found, key=lambda file: [int(number) for number in re.findall("[0-9]+", file)], default=None)


def run_blender(script: str, *arguments: Path | float | str, reporter: Reporter = SILENT) -> None:
    """Run Python in an empty Blender scene. The script is given `bpy`, `numpy` and `arguments`, as text."""
    if not (program := find_blender()):
        raise InputError(NO_BLENDER)
    options = ["--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", _PRELUDE + script]
    # A Blender that uses the system's Python would take our virtual environment's for it.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment["PATH"] = os.pathsep.join([str(Path(program).parent), os.environ.get("PATH", "")])
    command = [program, *options, "--", *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as blender:
        try:
            while (output := _output(blender)) is None:
                reporter.progress(0, 1)
        finally:
            blender.kill()
    if blender.returncode:
        lines = [line.strip() for line in output.decode(errors="replace").splitlines() if line.strip()]
        cause = next((line for line in reversed(lines) if "Error: " in line and "script failed" not in line), None)
        raise InputError(
            f"{program} failed ({cause or f'exit status {blender.returncode}'}); "
            "check that it can import a glTF file, or leave fbx out."
        )


def _output(process: subprocess.Popen[bytes]) -> bytes | None:
    try:
        return process.communicate(timeout=PATIENCE)[0]
    except subprocess.TimeoutExpired:
        return None
