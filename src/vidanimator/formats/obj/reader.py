"""Reads Wavefront OBJ files and their materials."""

import io
from array import array
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from vidanimator.formats.mesh.classic_materials import METALLIC, OPACITY, ROUGHNESS, phong_roughness, with_maps
from vidanimator.formats.mesh.images import ImageShelf
from vidanimator.formats.mesh.normals import distinct_rows
from vidanimator.formats.mesh.pieces import MeshFault, check_indices, check_size, display_colours, flip_v
from vidanimator.formats.mesh.polygons import triangulate
from vidanimator.formats.mesh_files import material_libraries, unnamed_texture
from vidanimator.formats.obj.mtl import MtlMap, MtlMaterial, parse_mtl
from vidanimator.model.mesh import BASE_COLOUR, CLAY, EMISSIVE, NORMAL, Material, Mesh, TextureMap

_SLOTS = {
    "map_kd": BASE_COLOUR,
    "map_d": OPACITY,
    "map_ke": EMISSIVE,
    "map_pr": ROUGHNESS,
    "map_pm": METALLIC,
    "map_bump": NORMAL,
    "bump": NORMAL,
    "norm": NORMAL,
}
_CLAMP = 33071  # glTF's CLAMP_TO_EDGE


def read_obj(path: Path, data: bytes, shelf: ImageShelf) -> Mesh:
    check_size(data.count(b"\nf "), data.count(b"\nv "))
    text = _ObjText()
    for number, line in _lines(data):
        try:
            text.take(line)
        except (ValueError, OverflowError):
            remedy = "export it again, with a point as the decimal mark"
            raise MeshFault(f"cannot be read at line {number}, {line.strip()[:60]!r}: {remedy}") from None
    points, corners = np.array(text.points).reshape(-1, 3), np.array(text.corners).reshape(-1, 3)
    triangles, polygons = triangulate(points, corners[:, 0] - 1, np.array(text.sizes))
    if not len(triangles):
        return Mesh(points, triangles)
    firsts, labels = distinct_rows(corners)
    point, uv, normal = corners[firsts].T
    # Row 0 of UVs and normals stands for "not given". Some exporters index a list that they never wrote.
    uvs, normals = np.array(text.uvs).reshape(-1, 2), np.array(text.normals).reshape(-1, 3)
    for indices, values in (uv, uvs), (normal, normals):
        check_indices(indices * (len(values) > 1), len(values))
    colours = display_colours(np.array(text.colours).reshape(-1, 3))[point - 1] if text.coloured else None
    materials = _materials(path, data, list(text.names), shelf, text.coloured)
    return Mesh(
        vertices=points[point - 1],
        faces=labels[triangles],
        normals=normals[normal] if len(normals) > 1 else None,
        uvs=(flip_v(uvs[uv]),) if len(uvs) > 1 else (),
        colours=colours,
        face_materials=np.array(text.polygon_materials)[polygons],
        materials=materials,
        images=tuple(shelf.images),
    )


def _lines(data: bytes) -> Iterator[tuple[int, str]]:
    held = []
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace"), 1):
        if line.endswith("\\\n") and "#" not in line:
            held.append(line[:-2])
        else:
            yield number, " ".join([*held, line]) if held else line
            held.clear()


class _ObjText:
    """The numbers of an OBJ file, in compact arrays."""

    def __init__(self) -> None:
        self.points, self.colours, self.coloured = array("d"), array("f"), False
        self.uvs, self.normals = array("f", [0, 0]), array("f", [0, 0, 0])
        self.corners, self.sizes, self.polygon_materials = array("i"), array("i"), array("i")
        self.names, self._material = {"": 0}, 0

    def take(self, line: str) -> None:
        keyword, *words = line.partition("#")[0].lower().split() or [""]
        if keyword == "f":
            counts = len(self.points) // 3, len(self.uvs) // 2 - 1, len(self.normals) // 3 - 1
            for word in words:
                for part, count in zip(f"{word}//".split("/"), counts, strict=False):
                    index = int(part) if part else 0
                    self.corners.append(index + count + 1 if index < 0 else index)
            self.sizes.append(len(words))
            self.polygon_materials.append(self._material)
        elif keyword == "v":
            x, y, z, *rest = map(float, words)
            self.points.extend((x, y, z))
            self.colours.extend(rest[:3] if len(rest) >= 3 else (1, 1, 1))
            self.coloured |= len(rest) >= 3
        elif keyword == "vt":
            u, v, *_ = *map(float, words), 0
            self.uvs.extend((u, v))
        elif keyword == "vn":
            x, y, z, *_ = (0 if "n" in word else float(word) for word in words)  # such as "-nan(ind)"
            self.normals.extend((x, y, z))
        elif keyword == "usemtl":
            self._material = self.names.setdefault(line.strip()[len(keyword) :].strip(), len(self.names))


def _materials(path: Path, data: bytes, names: list[str], shelf: ImageShelf, coloured: bool) -> tuple[Material, ...]:
    if (
        not coloured
        and (file := unnamed_texture(path, data))
        and (image := shelf.add(file.read_bytes(), file.name)) is not None
    ):
        shelf.warn(f"it names no material file, so {file.name} is taken for its texture")
        return (Material(maps=(TextureMap(BASE_COLOUR, image),)),) * len(names)
    libraries, missing = material_libraries(path, data)
    for name in missing:
        shelf.warn(f"the material file {name} is not beside it, so the materials in that file are plain")
    entries = {name: (entry, file) for file in libraries for name, entry in parse_mtl(file.read_bytes()).items()}
    any_case = {name.casefold(): found for name, found in entries.items()}
    if names == [""] and len(entries) == 1:  # scanners often omit `usemtl` for their one material
        names = list(entries)
    if not missing and (unknown := [name for name in names if name and name.casefold() not in any_case]):
        shelf.warn(f"no material file defines {', '.join(unknown)}, so a plain material stands in")
    materials = []
    for name in names:
        if found := entries.get(name) or any_case.get(name.casefold()):
            try:
                materials.append(_material(name, found[0], found[1].parent, shelf))
            except ValueError:
                remedy = "export it again, with a point as the decimal mark"
                raise MeshFault(f"has a bad number in material {name} of {found[1].name}: {remedy}") from None
        else:
            materials.append(replace(Material() if coloured else CLAY, name=name or CLAY.name))
    return tuple(materials)


def _material(name: str, entry: MtlMaterial, folder: Path, shelf: ImageShelf) -> Material:
    def number(key: str, default: float) -> float:
        return float(entry.values[key][-1]) if entry.values.get(key) else default

    def colour(key: str, default: float) -> tuple[float, ...]:
        values = [float(word) for word in entry.values.get(key, [])] or [default]
        return tuple((values * 3)[:3])

    plain = Material()
    material = Material(
        name,
        # A wholly clear material is an exporter that has opacity backwards.
        colour=(*colour("kd", 0.8), number("d", 1 - number("tr", 0)) or 1.0),
        metallic=number("pm", 0),
        roughness=number("pr", phong_roughness(number("ns", 0)) if any(colour("ks", 0)) else plain.roughness),
        emissive=colour("ke", 0),
    )
    maps = {}
    for key, texture in entry.maps.items():
        if (image := shelf.add_file(folder, texture.file)) is not None:
            maps[_SLOTS[key]] = _texture_map(_SLOTS[key], image, texture)
    return with_maps(material, maps, shelf)


def _texture_map(slot: str, image: int, texture: MtlMap) -> TextureMap:
    scale = [float(word) for word in [*texture.options.get("s", []), "1", "1"][:2]]
    offset = [float(word) for word in [*texture.options.get("o", []), "0", "0"][:2]]
    transform = {"scale": scale, "offset": [offset[0], 1 - scale[1] - offset[1]]}  # V runs the other way in glTF
    options = {} if (scale, offset) == ([1, 1], [0, 0]) else {"extensions": {"KHR_texture_transform": transform}}
    sampler = {"wrapS": _CLAMP, "wrapT": _CLAMP} if texture.options.get("clamp") == ["on"] else {}
    return TextureMap(slot, image, sampler, options)
