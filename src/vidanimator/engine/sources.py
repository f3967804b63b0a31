"""The code that a task runs, found by following its imports through the source without importing any of it."""

import functools
import importlib.metadata
import importlib.util
import re
from dataclasses import dataclass
from pathlib import Path

from vidanimator.engine.store.digests import digest_bytes

PACKAGE = "vidanimator"
# The libraries whose release can change a result: each one's import name and its distribution.
LIBRARIES = {
    "ai_edge_litert": "ai-edge-litert",
    "av": "av",
    "DracoPy": "DracoPy",
    "mapbox_earcut": "mapbox-earcut",
    "meshopt": "meshopt",
    "numba": "numba",
    "numpy": "numpy",
    "PIL": "pillow",
    "pxr": "usd-core",
    "scipy": "scipy",
    "torch": "torch",
    "torch_geometric": "torch-geometric",
    "trimesh": "trimesh",
    "ufbx": "ufbx",
}
# Ten times quicker than parsing. Ruff keeps imports absolute and one to a line, and a test compares with a parser.
_IMPORT = re.compile(r"^ *(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)


@dataclass(frozen=True)
class Code:
    modules: dict[str, str]  # the digest of each of our modules that is reached
    libraries: dict[str, str]  # the version of each numerical library that they import
    assets: dict[str, Path]  # the data files beside those modules, such as a network's weights


@functools.cache
def code_of(module: str) -> Code:
    """Everything that importing `module` can reach, late imports included. Kept, as the loaded code is."""
    modules, libraries, waiting = {}, {}, [module]
    while waiting:
        name = waiting.pop()
        if name in LIBRARIES:
            libraries[LIBRARIES[name]] = _version(LIBRARIES[name])
        elif name not in modules and _file(name):
            modules[name], imported = _read(name)
            waiting += imported
    packages = {name: file.parent for name in modules if (file := _file(name)) and file.name == "__init__.py"}
    assets = {
        f"{name}/{file.name}": file
        for name, folder in packages.items()
        for file in folder.iterdir()
        if file.suffix != ".py" and not file.name.startswith(".") and file.is_file()
    }
    return Code(modules, libraries, assets)


@functools.cache
def _read(module: str) -> tuple[str, list[str]]:
    file = _file(module)
    assert file
    source = file.read_text(encoding="utf-8")
    imported = [module.rpartition(".")[0]]
    for plain, parent, members in _IMPORT.findall(source):
        name = plain or parent
        if name.startswith(f"{PACKAGE}."):
            imported += [name, *(f"{name}.{member}" for member in re.findall(r"\w+", members))]
        else:
            imported.append(name.partition(".")[0])
    return digest_bytes(source.encode()), imported


@functools.cache
def _file(module: str) -> Path | None:
    """The source of one of our modules. The package's own __init__ only offers the API, and has none here."""
    package, *parts = module.split(".")
    spec = importlib.util.find_spec(f"{PACKAGE}.{parts[0]}") if package == PACKAGE and parts else None
    if spec is None or spec.origin is None:
        return None
    if len(parts) == 1:
        return Path(spec.origin)
    place = Path(spec.origin).parent.joinpath(*parts[1:])
    # Listed by name, because some file systems would find rig.py for the class Rig.
    if not spec.submodule_search_locations or not place.parent.is_dir():
        return None
    names = _names(place.parent)
    if f"{place.name}.py" in names:
        return place.with_suffix(".py")
    return place / "__init__.py" if place.name in names and (place / "__init__.py").is_file() else None


@functools.cache
def _names(folder: Path) -> frozenset[str]:
    return frozenset(file.name for file in folder.iterdir())


@functools.cache
def _version(distribution: str) -> str:
    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return "absent"  # the import will say so, if the step gets that far
