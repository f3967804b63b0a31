"""The folder of results."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

import vidanimator

TYPED = """\
# My own comment.
video: {path: ../wave.bvh}
character: {path: ../human.obj, up: y, forward: z}
outputs: [glb, bvh]
patches:
  - {kind: pose, time: 0.5, joint: head, rotate: [0, 9, 0], enabled: false, note: "try ${this} later"}
"""


def test_the_record_of_a_run(bench):
    result = bench.animate()
    record = json.loads(result.outputs["run"].read_text())
    stages = ["capture", "pose_edits", "character", "weights", "weight_edits", "transfer", "polish", "export"]
    assert record["stages"] == {stage: {"cached": True, "seconds": 0.0} for stage in stages}
    assert record["warnings"] == [] and {"vidanimator", "numpy", "torch"} <= set(record["versions"])
    assert sorted(result.outputs.values()) == sorted(bench.out.resolve().iterdir())


def test_a_typed_project_that_is_run_into_its_own_folder_is_left_alone(bench):
    Path("out/project.yaml").write_text(TYPED)
    assert vidanimator.run("out/project.yaml").warnings == []
    assert Path("out/project.yaml").read_text() == TYPED


def test_a_typed_project_that_differs_from_the_run_is_kept_beside_the_new_one(bench):
    for number in 1, 2:
        Path("out/project.yaml").write_text(f"{TYPED}# {number}\n")
        result = vidanimator.run("out/project.yaml", overrides=["render.width=640"])
        assert Path(f"out/project.backup-{number}.yaml").read_text() == f"{TYPED}# {number}\n"
        assert f"project.backup-{number}.yaml" in result.warnings[0]
    [patch] = yaml.safe_load(Path("out/project.yaml").read_text())["patches"]
    assert (patch["joint"], patch["enabled"], patch["note"]) == ("Head", False, "try ${this} later")


@pytest.mark.parametrize("addition", ["  - {kind: weight, part: Head, from_part: Neck}\n", "  - {half typed\n"])
def test_edits_to_a_written_project_survive_a_plain_animate(bench, addition):
    edited = Path("out/project.yaml").read_text() + addition
    Path("out/project.yaml").write_text(edited)
    bench.animate()
    bench.animate("render.width=640")
    assert [file.read_text() for file in bench.out.glob("project.backup-*")] == [edited]


def test_a_result_that_was_not_asked_for_again_is_kept_and_pointed_out(bench):
    [warning] = bench.animate("outputs=[bvh]").warnings
    assert "animation.glb is left from an earlier run" in warning and Path("out/animation.glb").exists()


def test_a_project_moves_with_its_inputs_and_store(bench, tmp_path):
    moved = shutil.copytree(bench.folder, tmp_path / "moved")
    for name in "wave.bvh", "human.obj":
        Path(name).unlink()
    result = vidanimator.run(moved / "out" / "project.yaml", out="again")
    assert all(report.cached for report in result.stages.values())


def test_editing_a_result_does_not_reach_the_store(bench):
    original = bench.results()["human.bvh"]
    with Path("out/human.bvh").open("r+b") as file:
        file.write(b"edited")
    bench.animate()
    assert bench.results()["human.bvh"] == original and bench.calls() == []
