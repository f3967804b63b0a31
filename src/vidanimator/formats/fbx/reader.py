"""Reads FBX files, through Assimp."""

import base64
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import assimp_py
import numpy as np

from vidanimator.formats.mesh.classic_materials import OPACITY, phong_roughness, with_maps
from vidanimator.formats.mesh.images import ImageShelf
from vidanimator.formats.mesh.pieces import MeshFault, check_size, flip_v, join, transformed
from vidanimator.model.mesh import BASE_COLOUR, EMISSIVE, NORMAL, Material, Mesh, TextureMap, srgb_to_linear

_SLOTS = {
    assimp_py.TextureType_DIFFUSE: BASE_COLOUR,
    assimp_py.TextureType_EMISSIVE: EMISSIVE,
    assimp_py.TextureType_NORMALS: NORMAL,
    assimp_py.TextureType_OPACITY: OPACITY,
}
_STEPS = assimp_py.Process_Triangulate | assimp_py.Process_JoinIdenticalVertices | assimp_py.Process_SortByPType


def read_fbx(path: Path, data: bytes, shelf: ImageShelf) -> Mesh:
    # Assimp would go on to guess another format, whose reader may open other files.
    if not data.startswith(b"Kaydara FBX Binary") and b"FBXHeaderExtension" not in data[:4096]:
        raise MeshFault("is not an FBX file: export it again")
    try:
        scene = assimp_py.import_file(str(path), _STEPS)
    except RuntimeError as error:
        raise MeshFault("is damaged, empty or older than FBX 2011: export it again, as binary FBX or GLB") from error
    pieces, faces = [], 0
    nodes: list[tuple[Any, np.ndarray]] = [(scene.root_node, np.eye(4))]
    for node, above in nodes:
        world = above @ np.array(node.transformation)
        nodes += [(child, world) for child in node.children]
        for part in (scene.meshes[index] for index in node.mesh_indices or []):
            if part.num_indices == 3 * part.num_faces:
                faces += part.num_faces
                check_size(faces)
                pieces.append(transformed(_piece(part), world))
    embedded = _embedded_images(data)
    materials = [_material(entry, path, embedded, shelf) for entry in scene.materials]
    return join(pieces, materials, shelf.images)


def _piece(part: assimp_py.Mesh) -> Mesh:
    def rows(values: memoryview) -> np.ndarray:
        return np.array(values, float).reshape(part.num_vertices, -1)

    colours = None
    # Exporters write an all-black layer where the artist painted nothing.
    if part.colors and rows(part.colors[0])[:, :3].any():
        colours = np.c_[srgb_to_linear(rows(part.colors[0])[:, :3]), np.ones(part.num_vertices)]
    return Mesh(
        vertices=rows(part.vertices),
        faces=np.array(part.indices, int).reshape(-1, 3),
        normals=rows(part.normals) if part.normals else None,
        uvs=tuple(flip_v(rows(uv)) for uv in (part.texcoords or [])[:1]),
        colours=colours,
        face_materials=np.full(part.num_faces, part.material_index),
    )


def _material(entry: dict[str, Any], path: Path, embedded: dict[str, bytes], shelf: ImageShelf) -> Material:
    plain = Material(entry.get("NAME", "Plain"))
    material = replace(
        plain,
        colour=(*entry.get("COLOR_DIFFUSE", plain.colour)[:3], entry.get("OPACITY") or 1.0),
        emissive=tuple(entry.get("COLOR_EMISSIVE", plain.emissive)[:3]),
        roughness=phong_roughness(entry["SHININESS"]) if entry.get("SHININESS") else plain.roughness,
    )
    maps = {}
    for kind, slot in _SLOTS.items():
        for name in entry.get("TEXTURES", {}).get(kind, [])[:1]:
            inside = embedded.get(_last_part(name))
            image = shelf.add(inside, name) if inside else shelf.add_file(path.parent, name, path.stem + ".fbm")
            if image is not None:
                maps[slot] = TextureMap(slot, image)
    return with_maps(material, maps, shelf)


def _embedded_images(data: bytes) -> dict[str, bytes]:
    """Images inside the file, by name, which Assimp's binding does not hand over. Each follows its name."""
    images, name = {}, b""
    for match in re.finditer(rb"(?:\x10RelativeFilenameS|\x07ContentR)(....)", data, re.DOTALL):
        value = data[match.end() : match.end() + int.from_bytes(match[1], "little")]
        if match[0].startswith(b"\x10"):
            name = value
        elif value:
            images[name] = value
    for name, pieces in re.findall(rb'RelativeFilename: *"([^"]*)"\s*Content:((?:[\s,]*"[^"]*")+)', data):
        images[name] = b"".join(map(base64.b64decode, re.findall(rb'"([^"]*)"', pieces)))
    return {_last_part(name.decode(errors="replace")): image for name, image in images.items()}


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]
