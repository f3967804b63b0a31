"""The parts of a mesh that no pose changes, laid out for the kernels, and look-ups in them."""

from typing import NamedTuple

import numpy as np

from vidanimator.model.mesh import BASE_COLOUR, EMISSIVE, METALLIC_ROUGHNESS, NORMAL, OCCLUSION, Mesh, TextureMap, Toon
from vidanimator.render.raster.kernel import inner
from vidanimator.render.raster.lanes import Quad, load4
from vidanimator.render.raster.textures import pack_textures, sample

SLOTS = BASE_COLOUR, METALLIC_ROUGHNESS, EMISSIVE, NORMAL, OCCLUSION
COLOUR_MAP, FINISH_MAP, EMISSIVE_MAP, NORMAL_MAP = range(4)

MATERIAL = np.dtype(
    [
        ("colour", "f4", 4),
        ("emissive", "f4", 4),
        ("metallic", "f4"),
        ("roughness", "f4"),
        ("cutoff", "f4"),  # under 0 for none
        ("is_sheer", "i4"),
        ("unlit", "i4"),
        ("maps", "i8", len(SLOTS)),  # -1 for none
        ("slots", "i8"),  # up to the last that has one
        ("bumpiness", "f4"),
        ("occlusion", "f4"),
        ("toon", "i4"),  # and the rest are a Toon's
        ("shade", "f4", 4),
        ("shade_is_mapped", "i4"),
        ("shift", "f4"),
        ("sharpness", "f4"),
    ]
)

ROUNDING = 1e-6  # of an alpha, so that 1 reaches a cutoff of 1
_NO_TOON = Toon((0, 0, 0), False, 0, 0, 0, (0, 0, 0))


class Surface(NamedTuple):
    faces: np.ndarray  # (faces, 4): three vertices and a material
    materials: np.ndarray  # MATERIAL records
    colours: np.ndarray  # (vertices, 4)
    uvs: np.ndarray  # (sets, vertices + 1, 2): the last is spare, since pairs are read as quads
    densities: np.ndarray  # (sets, faces): units of UV in a metre
    maps: np.ndarray  # these three come from `pack_textures`
    levels: np.ndarray
    texels: np.ndarray


def prepare_surface(mesh: Mesh) -> Surface:
    maps: list[TextureMap] = []
    materials = np.zeros(len(mesh.materials), MATERIAL)
    for index, material in enumerate(mesh.materials):
        slots = []
        for texture in map(material.map, SLOTS):
            slots.append(len(maps) if texture else -1)
            maps += [texture] if texture else []
        glow = material.extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        bumps, hollows, toon = material.map(NORMAL), material.map(OCCLUSION), material.toon or _NO_TOON
        materials[index] = (
            material.colour,
            (*np.multiply(material.emissive, glow), 0),
            material.metallic,
            material.roughness,
            material.alpha_cutoff if material.alpha_mode == "MASK" else -1,
            material.alpha_mode != "OPAQUE",
            "KHR_materials_unlit" in material.extensions and not material.toon,  # for which it is only a fallback
            slots,
            max((slot + 1 for slot, each in enumerate(slots) if each >= 0), default=0),
            bumps.options.get("scale", 1) if bumps else 0,
            hollows.options.get("strength", 1) if hollows else 0,
            material.toon is not None,
            *((*toon.shade, 0), toon.shade_is_mapped, toon.shift, toon.sharpness),
        )
    records, levels, texels = pack_textures(maps, mesh.images)
    # Kernels do not check bounds, so every set that a map names must exist.
    uvs = np.zeros((records["uv_set"].max(initial=-1) + 1, len(mesh.vertices) + 1, 2), np.float32)
    densities = np.zeros((len(uvs), len(mesh.faces)), np.float32)
    for number, uv in enumerate(mesh.uvs[: len(uvs)]):
        uvs[number, :-1] = uv
        flat = np.c_[uv, np.zeros(len(uv))]
        densities[number] = np.sqrt(_areas(flat, mesh.faces) / np.maximum(_areas(mesh.vertices, mesh.faces), 1e-30))
    colours = np.ones((len(mesh.vertices), 4), np.float32)
    if mesh.colours is not None:
        colours[:, : mesh.colours.shape[1]] = mesh.colours
    faces = np.array(np.c_[mesh.faces, mesh.material_indices()], np.int32, order="C")
    return Surface(faces, materials, colours, uvs, densities, records, levels, texels)


def _areas(points: np.ndarray, faces: np.ndarray) -> np.ndarray:
    first = points[faces[:, 0]]
    return np.linalg.norm(np.cross(points[faces[:, 1]] - first, points[faces[:, 2]] - first), axis=1)


@inner
def blend(values: np.ndarray, corners: Quad, at: Quad) -> Quad:
    """A vertex attribute of four columns, at barycentric position `at`."""
    a, b, c = load4(values, 4 * corners[0]), load4(values, 4 * corners[1]), load4(values, 4 * corners[2])
    return a * at[0] + b * at[1] + c * at[2]


@inner
def look_up(surface: Surface, index: int, face: int, at: Quad, pixel: float) -> Quad:
    """Map `index` at a point of a face, for a pixel that is `pixel` metres wide."""
    texture, uvs = surface.maps[np.uint64(index)], surface.uvs
    offsets = 2 * (load4(surface.faces, 4 * face) + texture["uv_set"] * uvs.shape[1])
    uv = load4(uvs, offsets[0]) * at[0] + load4(uvs, offsets[1]) * at[1] + load4(uvs, offsets[2]) * at[2]
    density = surface.densities[np.uint64(texture["uv_set"]), np.uint64(face)]
    return sample(texture, surface.levels, surface.texels, uv, pixel * density)


@inner
def is_opaque(surface: Surface, face: int, at: Quad, pixel: float, threshold: float) -> bool:
    """Whether a face's alpha at a point reaches `threshold`, or the cutoff of a material that has one."""
    corners = load4(surface.faces, 4 * face)
    material = surface.materials[corners[3]]
    colour = load4(material["colour"], 0) * blend(surface.colours, corners, at)
    if material["maps"][COLOUR_MAP] >= 0:
        colour *= look_up(surface, material["maps"][COLOUR_MAP], face, at, pixel)
    return colour[3] + ROUNDING >= (material["cutoff"] if material["cutoff"] >= 0 else threshold)
