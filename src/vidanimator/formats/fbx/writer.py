"""Writes a performance's first take as an FBX, by having the user's Blender convert our GLB."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from vidanimator.formats.fbx.blender import run_blender
from vidanimator.formats.gltf.writer import write_glb
from vidanimator.model.performance import Performance, Performer
from vidanimator.reporting import SILENT, Reporter

_CONVERT = """
import os
glb, fbx, fps, frames, take = arguments
scene = bpy.context.scene
scene.name = take  # which names the take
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


def write_fbx(performance: Performance, path: Path, reporter: Reporter = SILENT) -> None:
    lead = performance.lead()
    # At a whole rate, keys fall on whole frames.
    clips = [replace(clip, fps=round(lead.fps)) for clip in performance.take()]
    performers = (Performer(actor, (clip,)) for actor, clip in zip(performance.actors, clips, strict=True))
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        write_glb(Performance(tuple(performers)), glb := Path(scratch, "animation.glb").absolute())
        run_blender(_CONVERT, glb, path.absolute(), lead.fps, lead.frames, lead.name, reporter=reporter)
    # Blender records each texture's whole path, which would show the user's name. A string must keep its length.
    folder = os.fsencode(path.absolute().parent)
    path.write_bytes(path.read_bytes().replace(folder, (b"./" * len(folder))[: len(folder)]))
