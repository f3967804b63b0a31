"""Turns the separate maps and Phong values of MTL and FBX materials into glTF's model."""

from collections.abc import Mapping
from dataclasses import replace

from PIL import Image, ImageOps, ImageStat

from vidanimator.formats.mesh.images import ImageShelf
from vidanimator.model.mesh import BASE_COLOUR, EMISSIVE, METALLIC_ROUGHNESS, NORMAL, OCCLUSION, Material, TextureMap

# Maps that glTF packs into a channel of another.
OPACITY, ROUGHNESS, GLOSSINESS, METALLIC = "opacity", "roughness", "glossiness", "metallic"
GLOSSIEST = 0.3  # roughness: exporters write high Phong exponents by default, for surfaces that are not mirrors
SEE_THROUGH = range(26, 230)  # opacities, of 255, that are neither clear nor solid
SOFT_EDGE = 4  # texels across which a cut-out's edge may fade
LEAST_VEIL = 0.005  # the share of an opacity map that must be see-through, away from edges, for it to be blended


def phong_roughness(exponent: float) -> float:
    """The roughness whose highlight is as wide as a Phong exponent's (Walter et al., 2007)."""
    return max((2 / (max(exponent, 0) + 2)) ** 0.25, GLOSSIEST)


def with_maps(material: Material, found: Mapping[str, TextureMap], shelf: ImageShelf) -> Material:
    """The material with maps keyed by slot. As in Blender, a map replaces the plain value and does not multiply it."""
    maps = {slot: found[slot] for slot in (BASE_COLOUR, EMISSIVE, NORMAL, OCCLUSION) if slot in found}
    if NORMAL in maps:
        red, _, blue = ImageStat.Stat(shelf.open(maps[NORMAL].image).convert("RGB")).mean
        if blue < red + 32:  # grey: a height map, which glTF has no place for
            del maps[NORMAL]
    if BASE_COLOUR in maps:
        material = replace(material, colour=(1.0, 1.0, 1.0, material.colour[3]))
    if EMISSIVE in maps:
        material = replace(material, emissive=(1.0, 1.0, 1.0))
    if material.colour[3] < 1:
        material = replace(material, alpha_mode="BLEND")
    if OPACITY in found:
        mask = shelf.open(found[OPACITY].image)
        alpha = mask.convert("RGBA").getchannel("A") if mask.has_transparency_data else mask.convert("L")
        base = maps.get(BASE_COLOUR)
        if base and base.image == found[OPACITY].image:
            image = base.image
        else:
            colour = shelf.open(base.image).convert("RGB") if base else Image.new("RGB", alpha.size, "white")
            size = max(colour.size, alpha.size)
            image = shelf.add_image(Image.merge("RGBA", (*colour.resize(size).split(), alpha.resize(size))))
        maps[BASE_COLOUR] = replace(base or found[OPACITY], slot=BASE_COLOUR, image=image)
        material = replace(material, colour=(*material.colour[:3], 1.0), alpha_mode=_alpha_mode(alpha))
    if slots := [slot for slot in (ROUGHNESS, GLOSSINESS, METALLIC) if slot in found]:
        bands = {slot: shelf.open(found[slot].image).convert("L") for slot in slots}
        if GLOSSINESS in bands:
            bands.setdefault(ROUGHNESS, ImageOps.invert(bands[GLOSSINESS]))
        white = Image.new("L", max(band.size for band in bands.values()), 255)
        channels = [white, *(bands.get(slot, white).resize(white.size) for slot in (ROUGHNESS, METALLIC))]
        image = shelf.add_image(Image.merge("RGB", channels))
        maps[METALLIC_ROUGHNESS] = replace(found[slots[0]], slot=METALLIC_ROUGHNESS, image=image)
        material = replace(
            material,
            roughness=1.0 if ROUGHNESS in bands else material.roughness,
            metallic=1.0 if METALLIC in bands else material.metallic,
        )
    return replace(material, maps=tuple(maps.values()))


def _alpha_mode(alpha: Image.Image) -> str:
    """Leaves and lashes are cut out, which needs no sorting by depth. Veils and glass are blended."""
    blocks = alpha.point(lambda value: 255 * (value in SEE_THROUGH)).reduce(SOFT_EDGE).histogram()
    return "BLEND" if blocks[255] > LEAST_VEIL * sum(blocks) else "MASK"
