"""Finds an OBJ's material files, and turns their entries into glTF's model."""

import re
from dataclasses import replace
from pathlib import Path

from vidanimator.formats.mesh.classic_materials import METALLIC, OPACITY, ROUGHNESS, phong_roughness, with_maps
from vidanimator.formats.mesh.images import IMAGE_SUFFIXES, ImageShelf
from vidanimator.formats.mesh.pieces import MeshFault, printable
from vidanimator.formats.mesh.side_files import SideFiles, base_name
from vidanimator.formats.obj.mtl import MtlMap, MtlMaterial, parse_mtl
from vidanimator.model.mesh import BASE_COLOUR, CLAY, EMISSIVE, NORMAL, Material, TextureMap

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


def read_materials(
    path: Path, libraries: list[str], names: list[str], shelf: ImageShelf, plain: Material
) -> tuple[Material, ...]:
    """A material for each of the `usemtl` names, given the OBJ's `mtllib` lines. `plain` stands for unknown ones."""
    files, missing = _material_files(path, libraries, shelf.files)
    for name in missing:
        shelf.warn(f"The mesh's material file {base_name(name)} is not beside it, so the materials in it are plain.")
    entries = {name: (entry, file) for file in files for name, entry in parse_mtl(file.read_bytes()).items()}
    any_case = {name.casefold(): found for name, found in entries.items()}
    if names == [""] and len(entries) == 1:  # scanners often omit `usemtl` for their one material
        names = list(entries)
    if not missing and (unknown := [name for name in names if name and name.casefold() not in any_case]):
        shelf.warn(f"No material file of the mesh defines {', '.join(unknown)}, so a plain material stands in.")
    materials = []
    for name in names:
        if found := entries.get(name) or any_case.get(name.casefold()):
            try:
                materials.append(_material(printable(name), found[0], found[1].parent, shelf))
            except ValueError:
                remedy = "export it again, with a point as the decimal mark"
                raise MeshFault(f"has a bad number in material {name} of {found[1].name}: {remedy}") from None
        else:
            materials.append(replace(plain, name=printable(name) or plain.name))
    return tuple(materials)


def guess_material(path: Path, shelf: ImageShelf) -> Material:
    """For an OBJ with UVs and no material file: the one image beside it whose name says that it is its texture."""
    word = re.escape(re.split(r"[-_ .]", path.name)[0])
    named = re.compile(rf"{word}[-_ .](.*[-_ .])?(texture|diffuse|albedo|(base_?)?colou?r)\.\w+", re.IGNORECASE)
    names = [x for x in shelf.files.names_in(path.parent) if named.fullmatch(x) and x.lower().endswith(IMAGE_SUFFIXES)]
    file = shelf.files.find(path.parent, names[0], IMAGE_SUFFIXES) if len(names) == 1 else None
    if file is None or (image := shelf.add(file.read_bytes(), "named after it")) is None:
        return CLAY
    shelf.warn("The mesh names no material file, so the texture that is named after it is used.")
    return Material(maps=(TextureMap(BASE_COLOUR, image),))


def _material_files(path: Path, libraries: list[str], files: SideFiles) -> tuple[list[Path], list[str]]:
    """The files that were found, and the names of those that were not."""
    found, missing = [], []
    for line in (line.replace("\\ ", " ") for line in libraries):
        # One line may name several files, and a name may hold spaces.
        for name in re.findall(r'\S.*?\.mtl"?(?=\s|$)', line, re.IGNORECASE) or [line]:
            if file := files.find(path.parent, name, (".mtl",)):
                found.append(file)
            else:
                missing.append(name)
    if missing and not found and (twin := files.find(path.parent, path.stem + ".mtl", (".mtl",))):
        return [twin], []  # the pair was renamed together
    return found, missing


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
