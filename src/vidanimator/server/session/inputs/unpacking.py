"""Names and zips from the page, which may hold anything."""

import re
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from vidanimator.errors import InputError
from vidanimator.formats.mesh_files import MESH_SUFFIXES

UPLOAD_LIMIT = 2 << 30  # bytes, of a file and of all that a zip holds
MOST_ENTRIES = 2000  # in a zip
LONGEST_NAME = 200  # bytes
_RICHEST_FIRST = (".glb", ".gltf", ".fbx", ".obj", ".ply", ".stl")
_NAME_CLASHES = (FileExistsError, IsADirectoryError, NotADirectoryError)  # of a file and a folder in one zip


def safe_name(name: str) -> str:
    """One file's name, which every system can hold."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).strip(" .")
    stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix[:16]
    return (stem.encode(errors="replace")[:LONGEST_NAME].decode(errors="ignore") or "file") + suffix


def unpack(name: str, file: Path) -> list[Path]:
    unpacked = []
    try:
        with zipfile.ZipFile(file) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if len(entries) > MOST_ENTRIES or sum(entry.file_size for entry in entries) > UPLOAD_LIMIT:
                limits = f"{MOST_ENTRIES} files or {UPLOAD_LIMIT >> 30} GiB"
                raise InputError(f"There are more than {limits} in {name}; bring only the mesh and its textures.")
            for entry in entries:
                parts = entry.filename.replace("\\", "/").split("/")
                if ".." in parts or not parts[0] or ":" in parts[0]:
                    raise InputError(f"An entry of {name} points outside it ({entry.filename}); zip it again.")
                target = file.parent.joinpath(*(safe_name(part) for part in parts if part not in ("", ".")))
                if "__MACOSX" in parts or parts[-1].startswith(".") or target == file:
                    continue
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, target.open("wb") as sink:
                    shutil.copyfileobj(source, sink)
                unpacked.append(target)
    except _NAME_CLASHES as error:
        raise InputError(f"A file and a folder in {name} have the same name; rename one of them.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{file.name} is damaged, has a password or is not a zip; zip it again.") from error
    file.unlink()
    return unpacked


def choose_mesh(name: str, files: list[Path]) -> Path:
    """Asset sites offer one model in several formats."""
    meshes = [file for file in files if file.suffix.lower() in MESH_SUFFIXES]
    if not meshes:
        raise InputError(f"There is no mesh in {name}; drop the mesh together with its materials and textures.")
    if len({mesh.stem.lower() for mesh in meshes}) > 1:
        some = ", ".join(sorted(mesh.name for mesh in meshes)[:4])
        raise InputError(f"There are {len(meshes)} meshes in {name} ({some}); keep only the one to animate.")
    return richest(meshes)


def richest(meshes: list[Path]) -> Path:
    order = [*_RICHEST_FIRST, *MESH_SUFFIXES]
    return min(meshes, key=lambda mesh: order.index(mesh.suffix.lower()))
