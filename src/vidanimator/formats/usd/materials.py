"""glTF's materials as UsdPreviewSurface networks."""

from pxr import Gf, Sdf, Usd, UsdShade

from vidanimator.model.mesh import BASE_COLOUR, EMISSIVE, METALLIC_ROUGHNESS, NORMAL, OCCLUSION, Material

UVS, COLOURS = "st", "displayColor"  # the mesh's primvars
_TYPES = Sdf.ValueTypeNames
_WRAPS = {33071: "clamp", 33648: "mirror"}  # by glTF's sampler value


def add_material(
    stage: Usd.Stage, path: Sdf.Path, material: Material, textures: list[str], *, painted: bool
) -> UsdShade.Material:
    """A `painted` material takes the mesh's vertex colours, unless it has a map: the two cannot be multiplied."""
    look = UsdShade.Material.Define(stage, path)

    def shader(name: str, kind: str) -> UsdShade.Shader:
        node = UsdShade.Shader.Define(stage, path.AppendChild(name))
        node.CreateIdAttr(kind)
        return node

    def primvar(name: str, kind: str, type_: Sdf.ValueTypeName) -> UsdShade.Output:
        node = shader(name, f"UsdPrimvarReader_{kind}")
        node.CreateInput("varname", _TYPES.String).Set(name)
        return node.CreateOutput("result", type_)

    def connect(slot: str, scale: tuple[float, ...], channels: dict[str, str], bias: float = 0.0) -> None:
        if not (texture := material.map(slot)):
            return
        node = shader(slot.rpartition("/")[2], "UsdUVTexture")
        node.CreateInput("file", _TYPES.Asset).Set(f"./{textures[texture.image]}")
        node.CreateInput("st", _TYPES.Float2).ConnectToSource(primvar(UVS, "float2", _TYPES.Float2))
        node.CreateInput("sourceColorSpace", _TYPES.Token).Set("sRGB" if slot in (BASE_COLOUR, EMISSIVE) else "raw")
        node.CreateInput("scale", _TYPES.Float4).Set(Gf.Vec4f(*scale))
        node.CreateInput("bias", _TYPES.Float4).Set(Gf.Vec4f(bias, bias, bias, 0))
        for axis in "wrapS", "wrapT":
            node.CreateInput(axis, _TYPES.Token).Set(_WRAPS.get(texture.sampler.get(axis, 0), "repeat"))
        for name, channel in channels.items():
            inputs[name].ConnectToSource(
                node.CreateOutput(channel, _TYPES.Float3 if channel == "rgb" else _TYPES.Float)
            )

    surface, sheer = shader("Surface", "UsdPreviewSurface"), material.alpha_mode != "OPAQUE"
    look.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", _TYPES.Token))
    inputs = {}
    for name, type_, value in (
        ("diffuseColor", _TYPES.Color3f, Gf.Vec3f(*material.colour[:3])),
        ("emissiveColor", _TYPES.Color3f, Gf.Vec3f(*material.emissive)),
        ("normal", _TYPES.Normal3f, Gf.Vec3f(0, 0, 1)),
        ("metallic", _TYPES.Float, material.metallic),
        ("roughness", _TYPES.Float, material.roughness),
        ("occlusion", _TYPES.Float, 1.0),
        ("opacity", _TYPES.Float, material.colour[3] if sheer else 1.0),
        ("opacityThreshold", _TYPES.Float, material.alpha_cutoff if material.alpha_mode == "MASK" else 0.0),
    ):
        inputs[name] = surface.CreateInput(name, type_)
        inputs[name].Set(value)
    if painted and not material.map(BASE_COLOUR):
        inputs["diffuseColor"].ConnectToSource(primvar(COLOURS, "float3", _TYPES.Float3))
    connect(BASE_COLOUR, material.colour, {"diffuseColor": "rgb"} | ({"opacity": "a"} if sheer else {}))
    connect(METALLIC_ROUGHNESS, (1, material.roughness, material.metallic, 1), {"roughness": "g", "metallic": "b"})
    connect(EMISSIVE, (*material.emissive, 1), {"emissiveColor": "rgb"})
    connect(NORMAL, (2, 2, 2, 1), {"normal": "rgb"}, bias=-1)
    connect(OCCLUSION, (1, 1, 1, 1), {"occlusion": "r"})
    return look
