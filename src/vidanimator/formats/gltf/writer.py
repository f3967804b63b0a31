"""Writes a skinned, animated GLB."""

import copy
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from vidanimator.formats.mesh.normals import with_normals
from vidanimator.model.animation import Animation, Skin
from vidanimator.model.kinematics import continuous
from vidanimator.model.mesh import NORMAL, Material, Mesh

_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963


def write_glb(mesh: Mesh, animation: Animation | None, path: Path) -> None:
    """Write the whole mesh with its materials, at rest by default. Without an animation it has no rig."""
    file = _GlbFile()
    mesh, sources = with_normals(mesh)
    influences = {} if animation is None else _influences(animation.skin, sources)
    indices = mesh.material_indices()
    primitives = [_add_primitive(file, mesh, index, indices == index, influences) for index in np.unique(indices)]
    character = {"name": "Character", "mesh": file.add("meshes", {"name": "Character", "primitives": primitives})}
    roots = []
    if animation is not None:
        character["skin"] = _add_skin(file, animation.skin)
        _add_animation(file, animation)
        roots.append(0)
    roots.append(file.add("nodes", character))
    file.document["scene"] = file.add("scenes", {"nodes": roots})
    file.write(path)


class _GlbFile:
    """A glTF document and its one buffer, as they grow."""

    def __init__(self) -> None:
        self.document: dict[str, Any] = {"asset": {"version": "2.0", "generator": "VidAnimator"}}
        self._buffer = bytearray()
        self._images: dict[bytes, int] = {}

    def add(self, kind: str, item: Any) -> int:
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def add_once(self, kind: str, item: Any) -> int:
        items = self.document.get(kind, [])
        return items.index(item) if item in items else self.add(kind, item)

    def view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
        self._buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def accessor(self, values: np.ndarray, target: int | None = None, *, bounds: bool = False) -> int:
        values = values.reshape(len(values), -1)
        if values.dtype.kind == "f":
            values = values.astype(np.float32)
        accessor = {
            "bufferView": self.view(values.tobytes(), target),
            "componentType": _COMPONENTS[values.dtype.name],
            "count": len(values),
            "type": _TYPES[values.shape[1]],
        }
        if bounds:
            accessor |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        return self.add("accessors", accessor)

    def image(self, data: bytes) -> int:
        if data not in self._images:
            kind = "image/png" if data.startswith(b"\x89PNG") else "image/jpeg"
            self._images[data] = self.add("images", {"bufferView": self.view(data), "mimeType": kind})
        return self._images[data]

    def write(self, path: Path) -> None:
        document = self.document | {"buffers": [{"byteLength": len(self._buffer)}]}
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as stream:
            stream.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self._buffer)))
            stream.write(struct.pack("<I4s", len(text), b"JSON") + text)
            stream.write(struct.pack("<I4s", len(self._buffer), b"BIN"))
            stream.write(self._buffer)


def _influences(skin: Skin, sources: np.ndarray) -> dict[str, np.ndarray]:
    """glTF wants each bone once in a row, weights that sum to 1 as float32, and bone 0 in unused places."""
    bones, weights = skin.bones[sources], np.maximum(skin.weights[sources], 0)
    for first, second in zip(*np.triu_indices(bones.shape[1], 1), strict=True):
        twice = bones[:, first] == bones[:, second]
        weights[twice, first] += weights[twice, second]
        weights[twice, second] = 0
    weights = (weights / weights.sum(axis=1, keepdims=True, dtype=float)).astype(np.float32)
    return {"JOINTS_0": np.where(weights > 0, bones, 0).astype(np.uint16), "WEIGHTS_0": weights}


def _add_primitive(
    file: _GlbFile, mesh: Mesh, index: int, chosen: np.ndarray, influences: dict[str, np.ndarray]
) -> dict[str, Any]:
    material = mesh.materials[index]
    used, corners = np.unique(mesh.faces[chosen], return_inverse=True)
    attributes = {"POSITION": mesh.vertices, "NORMAL": mesh.normals} | influences
    attributes |= {f"TEXCOORD_{number}": uv for number, uv in enumerate(mesh.uvs)}
    if mesh.colours is not None and (mesh.colours[used] != 1).any():
        attributes["COLOR_0"] = mesh.colours
    if mesh.tangents is not None and material.map(NORMAL) and mesh.tangents[used, 3].all():
        attributes["TANGENT"] = mesh.tangents
    return {
        "attributes": {
            name: file.accessor(values[used], _VERTEX_BUFFER, bounds=name == "POSITION")
            for name, values in attributes.items()
            if values is not None
        },
        "indices": file.accessor(corners.ravel().astype(np.min_scalar_type(max(len(used), 256))), _INDEX_BUFFER),
        "material": _add_material(file, material, mesh.images),
    }


def _add_material(file: _GlbFile, material: Material, images: tuple[bytes, ...]) -> int:
    entry: dict[str, Any] = {
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": list(material.colour),
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        },
        "emissiveFactor": list(material.emissive),
        "alphaMode": material.alpha_mode,
        "doubleSided": material.double_sided,
    }
    if material.alpha_mode == "MASK":
        entry["alphaCutoff"] = material.alpha_cutoff
    if material.extensions:
        entry["extensions"] = copy.deepcopy(material.extensions)
    extensions = list(material.extensions)
    for texture in material.maps:
        source = {"source": file.image(images[texture.image]), "sampler": file.add_once("samplers", texture.sampler)}
        *parents, name = texture.slot.split("/")
        place = entry
        for parent in parents:
            place = place[parent]
        place[name] = texture.options | {"index": file.add_once("textures", source)}
        extensions += texture.options.get("extensions", {})
    for extension in extensions:
        file.add_once("extensionsUsed", extension)
    return file.add("materials", entry)


def _add_skin(file: _GlbFile, skin: Skin) -> int:
    """Bones are the file's first nodes, so that a bone's index is its node's."""
    for bone, (name, parent) in enumerate(zip(skin.names, skin.parents, strict=True)):
        offset = skin.heads[bone] - (skin.heads[parent] if parent >= 0 else 0)
        children = [child for child, above in enumerate(skin.parents) if above == bone]
        file.add("nodes", {"name": name, "translation": offset.tolist()} | ({"children": children} if children else {}))
    inverse_binds = np.tile(np.eye(4), (len(skin.names), 1, 1))
    inverse_binds[:, 3, :3] = -skin.heads  # column-major
    joints = list(range(len(skin.names)))
    entry = {"name": "Armature", "joints": joints, "skeleton": 0, "inverseBindMatrices": file.accessor(inverse_binds)}
    return file.add("skins", entry)


def _add_animation(file: _GlbFile, animation: Animation) -> None:
    times = file.accessor(np.arange(animation.frames) / animation.fps, bounds=True)
    rotations = continuous(animation.rotations / np.linalg.norm(animation.rotations, axis=-1, keepdims=True))
    channels: list[dict[str, Any]] = []
    samplers: list[dict[str, Any]] = []
    for bone, node in enumerate(file.document["nodes"]):
        tracks = {"rotation": rotations[:, bone]}
        # Engines retarget best when only bones that really shift have a translation track.
        if bone == 0 or not np.allclose(animation.translations[:, bone], node["translation"], rtol=0, atol=1e-7):
            tracks["translation"] = animation.translations[:, bone]
        for target, values in tracks.items():
            channels.append({"sampler": len(samplers), "target": {"node": bone, "path": target}})
            samplers.append({"input": times, "output": file.accessor(values), "interpolation": "LINEAR"})
    file.add("animations", {"name": "Motion", "channels": channels, "samplers": samplers})
