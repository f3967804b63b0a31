"""Converts KHR_materials_pbrSpecularGlossiness, which current viewers have dropped, to metallic-roughness."""

from dataclasses import replace
from typing import Any

import numpy as np
from jaxtyping import Float
from PIL import Image

from vidanimator.formats.mesh.images import ImageShelf
from vidanimator.model.mesh import BASE_COLOUR, METALLIC_ROUGHNESS, Material, linear_to_srgb, srgb_to_linear

SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
DIELECTRIC = 0.04  # the share of light that a non-metal reflects head on
STRIP = 64  # rows of texels converted at once, which bounds the memory
_DIFFUSE, _SPECULAR = (f"extensions/{SPECULAR_GLOSSINESS}/{x}Texture" for x in ("diffuse", "specularGlossiness"))
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_LINEAR = srgb_to_linear(np.arange(256) / 255).astype(np.float32)

Texels = Float[np.ndarray, "*texels 4"]


def to_metallic_roughness(material: Material, factors: dict[str, Any], shelf: ImageShelf) -> Material:
    """`factors` is the extension's JSON. Its maps are among the material's."""
    diffuse = np.array(factors.get("diffuseFactor", (1, 1, 1, 1)), np.float32)
    specular = np.array([*factors.get("specularFactor", (1, 1, 1)), factors.get("glossinessFactor", 1)], np.float32)
    colour_map, specular_map = material.map(_DIFFUSE), material.map(_SPECULAR)
    others = [x for x in material.maps if x.slot not in (_DIFFUSE, _SPECULAR, BASE_COLOUR, METALLIC_ROUGHNESS)]
    placed = colour_map or specular_map
    if placed is None or (specular_map is None and specular[:3].max() <= DIELECTRIC):
        colour, (_, roughness, metallic) = (each.tolist() for each in _convert(diffuse, specular))
        others += [replace(colour_map, slot=BASE_COLOUR)] if colour_map else []
        return replace(material, colour=tuple(colour), metallic=metallic, roughness=roughness, maps=tuple(others))

    images = [shelf.open(x.image) if x else Image.new("L", (1, 1), 255) for x in (colour_map, specular_map)]
    size = max(image.size for image in images)
    colours, speculars = (np.asarray(image.convert("RGBA").resize(size)) for image in images)
    base, packed = np.empty_like(colours), np.empty_like(colours[..., :3])
    for rows in (slice(top, top + STRIP) for top in range(0, len(base), STRIP)):
        linear, surface = _convert(diffuse * _decoded(colours[rows]), specular * _decoded(speculars[rows]))
        linear[..., :3] = linear_to_srgb(linear[..., :3])
        base[rows], packed[rows] = np.rint(255 * linear), np.rint(255 * surface)
    for slot, texels in (BASE_COLOUR, base), (METALLIC_ROUGHNESS, packed):
        others.append(replace(placed, slot=slot, image=shelf.add_image(Image.fromarray(texels))))
    return replace(material, colour=(1.0, 1.0, 1.0, 1.0), metallic=1.0, roughness=1.0, maps=tuple(others))


def _decoded(texels: np.ndarray) -> Texels:
    return np.dstack([_LINEAR[texels[..., :3]], texels[..., 3] / np.float32(255)])


def _convert(diffuse: Texels, specular: Texels) -> tuple[Texels, Float[np.ndarray, "*texels 3"]]:
    """The base colour with alpha, and 1, roughness and metalness, as glTF packs them.

    A base colour c with metalness m has the diffuse colour c (1 - m) and the specular colour d (1 - m) + c m, where d
    is DIELECTRIC. Eliminating c from their brightnesses leaves a quadratic in m, and their sum gives c.
    """
    scattered, reflected = diffuse[..., :3] @ _LUMA, np.maximum(specular[..., :3] @ _LUMA, DIELECTRIC)
    b, c = scattered + reflected - 2 * DIELECTRIC, DIELECTRIC - reflected
    metallic = ((np.sqrt(b * b - 4 * DIELECTRIC * c) - b) / (2 * DIELECTRIC) * (c < 0)).clip(0, 1)
    tint = np.maximum(specular[..., :3] - DIELECTRIC * (1 - metallic[..., None]), 0)
    colour = np.concatenate([diffuse[..., :3] + tint, diffuse[..., 3:]], axis=-1)
    return colour.clip(0, 1), np.stack([np.ones_like(metallic), 1 - specular[..., 3], metallic], axis=-1).clip(0, 1)
