"""Writes a skinned, animated FBX, by having the user's Blender convert our GLB."""

import tempfile
from dataclasses import replace
from pathlib import Path

from vidanimator.formats.fbx.blender import run_blender
from vidanimator.formats.gltf.writer import write_glb
from vidanimator.model.animation import Animation
from vidanimator.model.mesh import Mesh
from vidanimator.reporting import SILENT, Reporter

_CONVERT = """
import os
glb, fbx, fps, frames = arguments
scene = bpy.context.scene
scene.name = "Motion"  # which names the take
# The GLB runs at a whole rate. The true one is set once its keys have become frames.
scene.render.fps = round(float(fps))
bpy.ops.import_scene.gltf(filepath=glb, merge_vertices=True)
scene.frame_start, scene.frame_end = 0, int(frames) - 1
scene.render.fps_base = scene.render.fps / float(fps)
for number, image in enumerate(bpy.data.images):
    if image.packed_file:  # the exporter tells textures apart by their files
        suffix = ".png" if image.packed_file.data.startswith(b"\\x89PNG") else ".jpg"
        image.filepath_raw = os.path.join(os.path.dirname(glb), f"texture_{number}{suffix}")
        with open(image.filepath_raw, "wb") as file:
            file.write(image.packed_file.data)
for item in scene.objects:
    item.select_set(item.type == "ARMATURE" or item.find_armature() is not None)
    if item.type == "ARMATURE":
        item.name = "Armature"  # under any other name, Unreal makes it one more bone
bpy.ops.export_scene.fbx(
    filepath=fbx,
    use_selection=True,
    apply_scale_options="FBX_SCALE_ALL",
    mesh_smooth_type="FACE",
    add_leaf_bones=False,
    bake_anim_use_nla_strips=False,
    bake_anim_use_all_actions=False,
    bake_anim_simplify_factor=0,
    path_mode="COPY",
    embed_textures=True,
)
"""


def write_fbx(mesh: Mesh, animation: Animation, path: Path, reporter: Reporter = SILENT) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        glb = Path(scratch, "animation.glb").absolute()
        write_glb(mesh, replace(animation, fps=round(animation.fps)), glb)  # so that keys fall on whole frames
        run_blender(_CONVERT, glb, path.absolute(), animation.fps, animation.frames, reporter=reporter)
