"""Which files a mesh brings with it. Standard library only, and quick: cache keys ask on every run."""

import json
import re
import struct
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from vidanimator.formats.obj.mtl import parse_mtl

MESH_SUFFIXES = (".obj", ".glb", ".gltf", ".fbx", ".ply", ".stl")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".tif", ".tiff", ".gif", ".dds", ".psd", ".avif")
BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")
MAX_FILE_BYTES = 1 << 30

_REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)  # a URL or a network share; a drive has one letter


def side_files(path: Path) -> list[Path]:
    """The material, texture and buffer files that reading `path` opens. A broken mesh has none."""
    found: list[Path | None] = []
    # The reader reports the fault, in its own words.
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, struct.error):
        suffix, folder = path.suffix.lower(), path.parent
        if suffix == ".stl" or path.stat().st_size > MAX_FILE_BYTES:
            return []
        data = path.read_bytes()
        if suffix == ".obj":
            found.append(unnamed_texture(path, data))
            for library in material_libraries(path, data)[0]:
                materials = parse_mtl(library.read_bytes()).values()
                names = [texture.file for material in materials for texture in material.maps.values()]
                found += [library, *(find_side_file(library.parent, name, IMAGE_SUFFIXES) for name in names)]
        elif suffix == ".fbx":
            found += [find_side_file(folder, name, IMAGE_SUFFIXES, path.stem + ".fbm") for name in fbx_images(data)]
        elif suffix == ".ply":
            found += [find_side_file(folder, name, IMAGE_SUFFIXES) for name in ply_images(data)]
        else:
            document = split_gltf(data)[0]
            for kind, suffixes in ("buffers", BUFFER_SUFFIXES), ("images", IMAGE_SUFFIXES):
                found += [find_uri(folder, item["uri"], suffixes) for item in document.get(kind, []) if "uri" in item]
    return list(dict.fromkeys(filter(None, found)))


def find_side_file(folder: Path, name: str, suffixes: tuple[str, ...], *subfolders: str) -> Path | None:
    """The local file of the right kind that a mesh in `folder` calls `name`, in any letter case.

    A path from the author's machine rarely survives, so its last part is also tried beside the mesh and in `textures`.
    """
    name = name.strip().strip('"').replace("\\", "/")
    last = name.rpartition("/")[2]
    if not last.lower().endswith(suffixes) or "\0" in name:
        return None
    nearby = [last, *(f"{subfolder}/{last}" for subfolder in ("textures", *subfolders))]
    for candidate in nearby if _REMOTE.match(name) else [name, *nearby]:
        with suppress(OSError):
            file = _in_any_case(folder, Path(candidate).parts)
            if file and file.is_file() and file.resolve().suffix.lower() in suffixes:
                return file if file.stat().st_size <= MAX_FILE_BYTES else None
    return None


def find_uri(folder: Path, uri: str, suffixes: tuple[str, ...]) -> Path | None:
    """The file behind a glTF URI, whether or not the exporter escaped it."""
    if uri.startswith("data:"):
        return None
    return find_side_file(folder, unquote(uri), suffixes) or find_side_file(folder, uri, suffixes)


def _in_any_case(place: Path, parts: tuple[str, ...]) -> Path | None:
    for part in parts:
        if (place / part).exists():
            place = place / part
        elif matches := sorted(entry for entry in place.iterdir() if _folded(entry.name) == _folded(part)):
            place = matches[0]
        else:
            return None
    return place


def _folded(name: str) -> str:
    """macOS may spell an accented letter as two characters in a file's name, and as one inside a file."""
    return unicodedata.normalize("NFD", name).casefold()


def material_libraries(path: Path, data: bytes) -> tuple[list[Path], list[str]]:
    """The MTL files that the OBJ at `path`, holding `data`, names: those found, and the names of those missing."""
    found, missing = [], []
    for match in re.finditer(rb"mtllib[ \t]+([^\r\n]+)", data):
        if data[max(match.start() - 80, 0) : match.end(0)].splitlines()[-1].lstrip().startswith(b"#"):
            continue
        line = match[1].decode(errors="replace").replace("\\ ", " ")
        # One line may name several files, and a name may hold spaces.
        for name in re.findall(r'\S.*?\.mtl"?(?=\s|$)', line, re.IGNORECASE) or [line.strip()]:
            if file := find_side_file(path.parent, name, (".mtl",)):
                found.append(file)
            else:
                missing.append(name)
    if missing and not found and (twin := find_side_file(path.parent, path.stem + ".mtl", (".mtl",))):
        return [twin], []  # the pair was renamed together
    return found, missing


def unnamed_texture(path: Path, data: bytes) -> Path | None:
    """For an OBJ with UVs and no material file: the one image beside it whose name says that it is its texture."""
    if b"mtllib" in data or b"vt " not in data:
        return None
    word = re.split(r"[-_ .]", path.name)[0]
    named = re.compile(
        rf"{re.escape(word)}[-_ .](.*[-_ .])?(texture|diffuse|albedo|(base_?)?colou?r)\.\w+", re.IGNORECASE
    )
    images = [
        find_side_file(path.parent, x.name, IMAGE_SUFFIXES) for x in path.parent.iterdir() if named.fullmatch(x.name)
    ]
    return images[0] if len(images) == 1 else None


def split_gltf(data: bytes) -> tuple[dict[str, Any], memoryview]:
    """The JSON of a GLB or glTF file, and a GLB's binary chunk."""
    if not data.startswith(b"glTF"):
        return json.loads(data), memoryview(b"")
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end].rstrip(b"\0")), memoryview(data)[end + 8 :]


def ply_images(data: bytes) -> list[str]:
    """The textures that a PLY's header names, by MeshLab's convention."""
    names = re.findall(rb"comment\s+TextureFile[ \t]+([^\r\n]+)", data[: data.find(b"end_header")], re.IGNORECASE)
    return [name.decode(errors="replace") for name in names]


def fbx_images(data: bytes) -> list[str]:
    """The image files that a binary or a text FBX names."""
    names = re.findall(rb'RelativeFilename: *"([^"]*)"', data)
    for match in re.finditer(rb"RelativeFilenameS(....)", data, re.DOTALL):
        names.append(data[match.end() : match.end() + int.from_bytes(match[1], "little")])
    return [name.decode(errors="replace") for name in names]
