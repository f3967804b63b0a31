"""The code that a task runs, found by following its imports through the source without importing any of it."""

import ast
import functools
import importlib.util
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from vidanimator.engine.store.digests import digest_bytes, digest_json

PACKAGE = "vidanimator"
# The libraries whose release can change a result: each one's import name and its distribution.
LIBRARIES = {
    "ai_edge_litert": "ai-edge-litert",
    "av": "av",
    "cv2": "opencv-python-headless",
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
# Likewise. A docstring, or a string (which is kept), or a line with no code, or a comment.
_LONG = r'"""[^"\\]*(?:(?:\\(?s:.)|"(?!""))[^"\\]*)*"""'
_DOUBLE = rf'{_LONG}|"(?:[^"\\]|\\.)*"'
_STRING = _DOUBLE + "|" + _DOUBLE.replace('"', "'")
_COMMENT = r"(?:\n *(?:#.*)?(?=\n)|  #.*)"
_PROSE = re.compile(rf"(?=[\n\"' ])(?:(?<=:){_COMMENT}*+\n *{_LONG}(?=\n)|({_STRING})|{_COMMENT})")


@dataclass(frozen=True)
class Code:
    imports: tuple[str, ...]  # the modules that the task itself imports
    modules: dict[str, str]  # the digest of each of our modules that it reaches
    libraries: dict[str, str]  # the version of each numerical library that they import
    assets: dict[str, Path]  # the data files that those modules name, such as a network's weights


@functools.cache
def code_of(module: str, task: str) -> Code:
    """All that the function `task` can reach by imports. Kept for the process's life, as the loaded code is."""
    imports = tuple(dict.fromkeys(_task_imports(ast.parse(_source(module)), task)))
    modules, libraries, waiting = {module: _digest(module)}, {}, [*imports, f"{PACKAGE}.engine.store.codec"]
    while waiting:
        name = waiting.pop()
        if (library := LIBRARIES.get(name.partition(".")[0])) is not None:
            libraries[library] = _version(library)
        elif name not in modules and _file(name):
            modules[name] = _digest(name)
            waiting += _imports(name)
    assets = {f"{name}/{file.name}": file for name in modules for file in _assets(name)}
    return Code(imports, modules, libraries, assets)


@functools.cache
def installation_digest() -> str:
    """Changes with any of our source, with Python and with any installed library."""
    # In a checkout these three lie outside the package's folder.
    parts = filter(None, (_file(f"{PACKAGE}.{name}") for name in ("errors", "conf", "flows", "tasks")))
    walked = (os.walk(file.parent) for file in parts)
    files = [Path(folder, name) for walk in walked for folder, _, names in walk for name in names if name[-3:] == ".py"]
    sources = sorted((file.name, digest_bytes(file.read_bytes())) for file in files)
    # Their folders' names hold their versions, and are read ten times as fast as their metadata.
    installed = [sorted(each.name for each in Path(place).glob("*.dist-info")) for place in sys.path if place]
    return digest_json([sources, sys.version, [names for names in installed if names]])


def _task_imports(node: ast.AST, task: str) -> Iterator[str]:
    """Those of the task's file, less other tasks', the engine's, and those that only a type checker follows."""
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.FunctionDef(name=name, decorator_list=[_, *_]) if name != task:
                pass
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                pass
            case ast.Import(names=names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module=str(parent), names=names) if not parent.startswith(f"{PACKAGE}.engine"):
                yield from [parent, *filter(_file, (f"{parent}.{each.name}" for each in names))]
            case _:
                yield from _task_imports(child, task)


@functools.cache
def _source(module: str) -> str:
    file = _file(module)
    assert file
    return file.read_text(encoding="utf-8")


@functools.cache
def _digest(module: str) -> str:
    return digest_bytes(without_prose(_source(module)).encode())


def without_prose(source: str) -> str:
    """Less its docstrings, comments and blank lines, which change no result."""
    return _PROSE.sub(r"\1", f":\n{source}")[1:]


@functools.cache
def _imports(module: str) -> list[str]:
    imported = [module.rpartition(".")[0]]
    for plain, parent, members in _IMPORT.findall(_source(module)):
        name = plain or parent
        imported += [name, *(f"{name}.{member}" for member in re.findall(r"\w+", members))]
    return imported


@functools.cache
def _assets(module: str) -> list[Path]:
    file = _file(module)
    assert file
    named = (name for name in _names(file.parent) if f'"{name}"' in _source(module))
    return [file.with_name(name) for name in named if file.with_name(name).is_file()]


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
    import importlib.metadata

    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return "absent"  # the import will say so, if the step gets that far
