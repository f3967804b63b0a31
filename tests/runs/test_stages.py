"""Capture and rigging by themselves, and their results as objects."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner
from omegaconf import OmegaConf

import vidanimator
from vidanimator.cli.commands import commands
from vidanimator.formats.bvh.clips import read_bvh

AXES = ["character.up=y", "character.forward=z"]


def test_the_commands_share_the_store_and_need_only_their_own_input(bench):
    for command in ["capture", "wave.bvh"], ["rig", "human.obj", *AXES]:
        assert CliRunner().invoke(commands, [*command, "-o", "alone"], catch_exceptions=False).exit_code == 0
    assert bench.calls() == ["export_rigged"]
    assert Path("alone/human.bvh").read_bytes() == bench.results()["human.bvh"]
    rigged = Path("alone/rigged.glb").read_bytes()
    assert b'"skins"' in rigged and b'"animations"' not in rigged
    with pytest.raises(vidanimator.InputError, match="rig writes only glb"):
        CliRunner().invoke(commands, ["rig", "human.obj", "outputs=[mp4]"], catch_exceptions=False)


def test_objects_give_what_their_files_do_and_can_be_changed(bench):
    clip, actor = vidanimator.capture_motion("wave.bvh"), vidanimator.rig_character("human.obj", overrides=AXES)
    assert isinstance(clip, vidanimator.Clip) and isinstance(actor, vidanimator.Actor) and bench.calls() == []

    def animate():
        return vidanimator.animate(clip, actor, out="objects", overrides=["outputs=[glb,bvh]"])

    assert animate().outputs["glb"].read_bytes() == bench.results()["animation.glb"]
    assert all(stage.cached for stage in animate().stages.values())
    clip.rotations[:, clip.skeleton.index("Head")] = [0, 0.6, 0, 0.8]
    result = animate()
    assert result.outputs["glb"].read_bytes() != bench.results()["animation.glb"] and "project" not in result.outputs
    assert not any("is left" in warning for warning in result.warnings)
    Path("objects/project.yaml").write_text("video: wave.bvh")
    assert any(warning.startswith("project.yaml is left") for warning in animate().warnings)
    clip.save("saved/turned.bvh")
    for file in result.outputs["bvh"], Path("saved/turned.bvh"):
        head = read_bvh(file).rotations[0, clip.skeleton.index("Head")]
        assert np.abs(head) == pytest.approx([0, 0.6, 0, 0.8], abs=1e-4)
    actor.save("saved/hero.glb")
    assert len(trimesh.load_mesh("saved/hero.glb").faces) == len(actor.mesh.faces)

    weight = {"kind": "weight", "part": "Head", "from_part": "Neck"}
    for wrong, message in [
        (lambda: vidanimator.animate(replace(clip, rotations=clip.rotations * np.nan), actor), "not a finite"),
        (lambda: vidanimator.animate(clip, actor, patches=[weight]), "rig_character"),
        (lambda: vidanimator.animate(clip, actor, overrides=["video.start=5"]), "past the end of the clip"),
        (lambda: vidanimator.animate(clip, actor, overrides={"character.height": np.float32(2)}), "rig_character"),
        (lambda: vidanimator.animate(clip, actor, overrides=["capture=fast"]), "capture_motion"),
        (lambda: replace(clip, rotations=clip.rotations * np.nan).save("a.bvh"), "not a finite"),
        (lambda: vidanimator.animate(actor, clip), "give a path"),
        (lambda: clip.save("a.glb"), r"must end in \.bvh"),
    ]:
        with pytest.raises(vidanimator.InputError, match=message):
            wrong()


def test_omegaconf_s_containers_are_taken_everywhere(bench):
    theirs = OmegaConf.create(
        {
            "nod": 20,
            "ours": {"outputs": ["bvh"], "video": {"end": 0.5}},
            "patches": [{"kind": "pose", "time": 0.2, "joint": "Head", "rotate": ["${nod}", 0, 0]}],
        }
    )
    first = vidanimator.animate("wave.bvh", "human.obj", out="a", patches=theirs.patches, overrides=theirs.ours)
    project = OmegaConf.merge(theirs.ours, {"video": {"path": "wave.bvh"}, "nod": 20, "patches": theirs.patches})
    second = vidanimator.run(project, out="b", overrides=OmegaConf.create(["motion.loop=false"]))
    assert first.outputs["bvh"].read_bytes() == second.outputs["bvh"].read_bytes()
    assert "rotate: [20, 0, 0]" in second.outputs["project"].read_text()
    with pytest.raises(vidanimator.InputError, match="not a resolver"):
        vidanimator.run(OmegaConf.create({"video": {"path": "${oc.env:HOME}"}}))
