"""Writes a skinned, animated USDZ, in the UsdSkel schema. Needs the `usd` extra."""

import tempfile
from pathlib import Path

import numpy as np
from pxr import Gf, Sdf, Tf, Usd, UsdGeom, UsdShade, UsdSkel, UsdUtils, Vt

from vidanimator.formats.mesh.flat_uvs import corner_uvs
from vidanimator.formats.mesh.images import image_suffix
from vidanimator.formats.mesh.normals import with_normals
from vidanimator.formats.usd.materials import COLOURS, UVS, add_material
from vidanimator.model.animation import INFLUENCES, Animation
from vidanimator.model.kinematics import continuous
from vidanimator.model.mesh import Mesh

ROOT = Sdf.Path("/Character")


def write_usdz(mesh: Mesh, animation: Animation, path: Path) -> None:
    """Y up, in metres, with one time code for each frame."""
    mesh, sources = with_normals(mesh)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        textures = [f"texture_{index}{image_suffix(image)}" for index, image in enumerate(mesh.images)]
        for name, image in zip(textures, mesh.images, strict=True):
            Path(scratch, name).write_bytes(image)
        stage = Usd.Stage.CreateInMemory()
        UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.y)
        UsdGeom.SetStageMetersPerUnit(stage, 1.0)
        stage.SetTimeCodesPerSecond(animation.fps)
        stage.SetFramesPerSecond(animation.fps)
        stage.SetStartTimeCode(0)
        stage.SetEndTimeCode(animation.frames - 1)
        stage.SetDefaultPrim(UsdSkel.Root.Define(stage, ROOT).GetPrim())
        skeleton, surface = _add_skeleton(stage, animation), _add_mesh(stage, mesh, textures)
        binding = UsdSkel.BindingAPI.Apply(surface.GetPrim())
        binding.CreateSkeletonRel().AddTarget(skeleton.GetPath())
        binding.CreateGeomBindTransformAttr(Gf.Matrix4d(1))
        binding.CreateJointIndicesPrimvar(False, INFLUENCES).Set(animation.skin.bones[sources].ravel().astype(np.int32))
        binding.CreateJointWeightsPrimvar(False, INFLUENCES).Set(_floats(animation.skin.weights[sources].ravel()))
        layer = str(Path(scratch, "animation.usdc"))
        if not (stage.GetRootLayer().Export(layer) and UsdUtils.CreateNewUsdzPackage(layer, str(path))):
            raise OSError(f"{path} could not be written")


def _floats(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values, np.float32)


def _add_skeleton(stage: Usd.Stage, animation: Animation) -> UsdSkel.Skeleton:
    skin = animation.skin
    paths: list[str] = []
    for name, parent in zip(skin.names, skin.parents, strict=True):
        paths.append(name if parent < 0 else f"{paths[parent]}/{name}")
    offsets = skin.heads - np.vstack([skin.heads, np.zeros(3)])[list(skin.parents)]
    skeleton = UsdSkel.Skeleton.Define(stage, ROOT.AppendChild("Armature"))
    skeleton.CreateJointsAttr(paths)
    skeleton.CreateBindTransformsAttr([Gf.Matrix4d(1).SetTranslate(head) for head in skin.heads.tolist()])
    skeleton.CreateRestTransformsAttr([Gf.Matrix4d(1).SetTranslate(offset) for offset in offsets.tolist()])
    motion = UsdSkel.Animation.Define(stage, skeleton.GetPath().AppendChild("Motion"))
    motion.CreateJointsAttr(paths)
    motion.CreateScalesAttr([Gf.Vec3h(1)] * len(paths))
    for frame, rotations in enumerate(continuous(animation.rotations)):
        motion.CreateRotationsAttr().Set([Gf.Quatf(w, x, y, z) for x, y, z, w in rotations.tolist()], frame)
        motion.CreateTranslationsAttr().Set(Vt.Vec3fArray.FromNumpy(_floats(animation.translations[frame])), frame)
    UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().AddTarget(motion.GetPath())
    return skeleton


def _add_mesh(stage: Usd.Stage, mesh: Mesh, textures: list[str]) -> UsdGeom.Mesh:
    assert mesh.normals is not None
    surface = UsdGeom.Mesh.Define(stage, ROOT.AppendChild("Mesh"))
    surface.CreatePointsAttr(_floats(mesh.vertices))
    surface.CreateExtentAttr(_floats(np.array([mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)])))
    surface.CreateFaceVertexCountsAttr(np.full(len(mesh.faces), 3, np.int32))
    surface.CreateFaceVertexIndicesAttr(mesh.faces.ravel().astype(np.int32))
    surface.CreateNormalsAttr(_floats(mesh.normals))
    surface.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    surface.CreateDoubleSidedAttr(any(material.double_sided for material in mesh.materials))
    primvars, types, indices = UsdGeom.PrimvarsAPI(surface), Sdf.ValueTypeNames, mesh.material_indices()
    if (uvs := corner_uvs(mesh)) is not None:
        primvars.CreatePrimvar(UVS, types.TexCoord2fArray, UsdGeom.Tokens.faceVarying).Set(_floats(uvs))
    if mesh.colours is not None:
        tints = np.array([material.colour[:3] for material in mesh.materials])[indices, None]
        colours = (mesh.colours[mesh.faces, :3] * tints).reshape(-1, 3)
        primvars.CreatePrimvar(COLOURS, types.Color3fArray, UsdGeom.Tokens.faceVarying).Set(_floats(colours))
    binding, looks = UsdShade.MaterialBindingAPI.Apply(surface.GetPrim()), ROOT.AppendChild("Materials")
    UsdGeom.Scope.Define(stage, looks)
    for index in np.unique(indices).tolist():
        name = Tf.MakeValidIdentifier(f"{mesh.materials[index].name}_{index}")
        painted = mesh.colours is not None and bool((mesh.colours[mesh.faces[indices == index], :3] != 1).any())
        material = add_material(stage, looks.AppendChild(name), mesh.materials[index], textures, painted=painted)
        subset = binding.CreateMaterialBindSubset(name, np.flatnonzero(indices == index).tolist())
        UsdShade.MaterialBindingAPI.Apply(subset.GetPrim()).Bind(material)
    return surface
