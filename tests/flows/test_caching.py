"""What reruns after each kind of change, by the count of real calls."""

import json
import shutil
import threading
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import vidanimator
from tests.server.projects import textured_pyramid
from vidanimator.engine.store.pruning import measure_store

FINISH = ["transfer", "polish", "export_glb"]
MOTION = ["capture_bvh", "pose_edits", "export_bvh"]
CHARACTER = ["load_mesh", "character", "weights", "weight_edits"]
POSE = {"kind": "pose", "time": 0.5, "joint": "Head", "rotate": [0, 30, 0]}
WEIGHT = {"kind": "weight", "part": "Head", "box": {"min": [-1, 0.8, -1], "max": [1, 1, 1]}}


def test_a_first_run_calls_each_needed_function_once(first_run):
    assert first_run[1] == sorted(MOTION + CHARACTER + FINISH)


def test_a_second_process_computes_nothing_and_loads_nothing_heavy(bench):
    before = bench.results()
    done = bench.finish(bench.start())
    assert (done.returncode, done.stderr) == (0, "")
    assert bench.calls() == [] and bench.computed() == set()
    assert bench.noted("module") == set() and bench.noted("host") == set()
    assert bench.results()["animation.glb"] == before["animation.glb"]
    assert "weights       cached" in done.stdout and str(Path("out", "animation.glb")) in done.stdout


def test_each_change_to_a_video_project_reruns_only_what_follows_it(bench):
    def run(*overrides, source="dance.mp4", **keywords):
        bench.animate("video.end=0.6", *overrides, source=source, **keywords)
        return bench.calls()

    assert run() == sorted(["detect", "capture", "pose_edits", "export_bvh", *FINISH])
    plain = bench.results()
    assert run(patches=[WEIGHT]) == sorted(["weight_edits", *FINISH])
    assert bench.computed() == {"weight_edits", "transfer", "polish", "export"}
    assert bench.results()["animation.glb"] != plain["animation.glb"]
    assert run(patches=[WEIGHT, POSE]) == sorted(["pose_edits", "export_bvh", *FINISH])
    assert bench.results()["human.bvh"] != plain["human.bvh"]
    assert run(patches=[POSE | {"note": "look"}, WEIGHT, WEIGHT | {"part": "Neck", "enabled": False}]) == []
    assert run(character="stout.obj") == sorted(CHARACTER + FINISH)
    assert run("polish=none") == ["export_glb", "polish"]
    assert run("outputs=[mp4,glb]", "render.width=96", "render.height=64") == ["render"]
    with av.open(bench.out / "video.mp4") as movie:
        assert [(frame.width, frame.height) for frame in movie.decode(video=0)][:1] == [(96, 64)]

    shutil.copytree(Path(vidanimator.__file__).parent / "capture" / "models", "models")
    Path("dance.mp4").rename("舞蹈 (1).mp4")
    assert run("capture.model_dir=models", source="舞蹈 (1).mp4") == []
    shutil.copy("models/pose_landmark_full.tflite", "models/pose_landmark_heavy.tflite")
    assert "detect" in run("capture.model_dir=models", "outputs=[bvh]", source="舞蹈 (1).mp4")


def test_a_result_does_not_depend_on_what_else_is_in_the_store(bench):
    def run(*overrides):
        bench.animate("capture=fast", "outputs=[bvh]", *overrides, source="dance.mp4")
        return bench.results()["human.bvh"]

    short = "video.start=7.3", "video.end=7.8", "video.person={time:7.2,x:0.5,y:0.4}"
    alone = run(*short, "artifacts=empty")
    run("video.start=6.5")
    assert run(*short, "outputs=[bvh,overlay]") == alone and b"Frames: 15\n" in alone
    assert "overlay.mp4" in bench.results()
    bench.calls()
    run(*short, "capture.smoothing=5")
    assert bench.calls() == ["capture", "export_bvh", "pose_edits"] and bench.results()["human.bvh"] != alone


def test_only_what_an_output_needs_runs(bench):
    result = bench.animate("outputs=[bvh]", source="shrug.bvh", character="stout.obj", out="other")
    assert bench.calls() == sorted(MOTION)
    assert list(result.stages) == ["capture", "pose_edits", "export"]
    assert sorted(file.name for file in Path("other").glob("[!.]*")) == ["human.bvh", "project.yaml", "run.json"]


def test_new_bytes_under_the_same_name_are_a_miss(bench):
    shutil.copystat("wave.bvh", "shrug.bvh")
    Path("shrug.bvh").replace("wave.bvh")
    bench.animate()
    assert bench.calls() == sorted(MOTION + FINISH)


@pytest.mark.parametrize("stem", ["舞蹈 (1)", "a,b=2", "${oc.env:HOME}", "[red]#1 & 'b'", "???", "~x"])
def test_the_same_bytes_under_any_name_are_a_hit(bench, stem):
    Path("wave.bvh").rename(f"{stem}.BVH")
    Path("human.obj").rename(f"{stem}.OBJ")
    bench.animate(f"character.path={stem}.OBJ", source=f"{stem}.BVH", out=stem)
    vidanimator.run(Path(stem, "project.yaml"), out="again")
    assert bench.calls() == ["load_mesh"] and bench.computed(stem) == set()  # to see which side files it has now
    assert Path("again/animation.glb").read_bytes() == bench.results()["animation.glb"]


def test_a_mesh_s_side_files_count_and_its_warning_is_repeated_on_a_hit(bench):
    Path("skin.mtl").write_text("newmtl skin\nKd 1 0 0\nmap_Kd lost.png\n")
    first = bench.animate()
    assert bench.calls() == sorted(CHARACTER + FINISH)
    assert any("lost.png" in warning for warning in first.warnings)
    assert bench.animate().warnings == first.warnings == json.loads(Path("out/run.json").read_text())["warnings"]
    assert bench.calls() == []


def test_a_selection_s_bytes_count_and_it_travels_with_the_project(bench):
    lines = [line.split()[1:] for line in Path("human.obj").read_text().splitlines() if line.startswith("v ")]
    vertices, patch = np.array(lines, float), {"kind": "weight", "part": "Spine2", "vertices": "cape.npy"}
    for height in 1.5, 1.55:
        np.save("cape.npy", vertices[vertices[:, 1] > height])
        bench.animate(patches=[patch])
        assert bench.calls() == sorted(["weight_edits", *FINISH])
    Path("cape.npy").unlink()
    vidanimator.run("out/project.yaml", out="again")
    assert bench.calls() == []
    assert len(list(Path("again/selections").iterdir())) == 1


def test_the_written_project_settles_auto_and_reruns_from_the_store(bench, tmp_path):
    bench.animate("character.up=auto", "character.forward=auto")
    assert bench.calls() == ["guess_axes"]  # it finds the axes that the first run spelt out
    assert "up: y, forward: z" in Path("out/project.yaml").read_text()
    done = bench.finish(bench.start_command("run", bench.out / "project.yaml", cwd=tmp_path))
    assert done.returncode == 0 and bench.calls() == [] and "prefect" not in bench.noted("module")


def test_a_change_to_library_code_or_to_a_model_file_is_a_miss(bench, tmp_path):
    package = tmp_path / "site" / "vidanimator"
    shutil.copytree(Path(vidanimator.__file__).parent, package, ignore=shutil.ignore_patterns("models", "samples"))
    for name in "conf", "flows", "tasks":  # where the links are plain files, as on Windows
        if not (package / name).is_dir():
            pytest.skip("this checkout has no symbolic links")
    environment = {"PYTHONPATH": str(package.parent)}
    bench.animate("video.end=0.5", "capture=fast", "outputs=[bvh]", source="dance.mp4", out="filmed")
    bench.calls()

    # None of these may repeat a capture.
    with (package / "render" / "looks.py").open("a") as source:
        source.write("GLOSS = 2\n")
    for file in package / "formats" / "bvh" / "writer.py", package / "model" / "clip.py":
        file.write_text("# A comment.\n" + file.read_text().replace('"""', '"""Reworded.\n', 1))
    with (package / "edits" / "playback.py").open("a") as source:
        source.write("SWAY = 0.4\n")
    with np.load(package / "rigging" / "network" / "rig.npz") as weights:
        retrained = {name: weights[name] * np.float16(0.99) for name in weights.files}
    np.savez(package / "rigging" / "network" / "rig.npz", **retrained)
    done = bench.finish(bench.start(environment=environment))
    assert (done.returncode, done.stderr) == (0, "")
    assert bench.calls() == sorted(["pose_edits", "export_bvh", "weights", "weight_edits", *FINISH])
    models = Path(vidanimator.__file__).parent / "capture" / "models"
    clip = "capture", "dance.mp4", "video.end=0.5", "capture=fast", f"capture.model_dir={models}"
    assert bench.finish(bench.start_command(*clip, "-o", "filmed", environment=environment)).returncode == 0
    assert bench.calls() == ["export_bvh", "pose_edits"]


def test_new_processes_load_only_what_their_stages_need(bench):
    clip = {"source": "dance.mp4", "character": "stout.obj"}
    done = bench.finish(bench.start("video.end=0.6", "capture=fast", **clip))
    assert (done.returncode, done.stderr) == (0, "") and "detect: 100%" in done.stdout
    assert {"detect", "weights"} <= bench.computed()
    assert bench.noted("module") >= {"prefect", "ai_edge_litert", "torch"}
    bench.log.write_text("")
    patches = "patches=[{kind:pose,time:0.2,joint:Head,rotate:[0,20,0]},{kind:weight,part:Head,from_part:Neck}]"
    assert bench.finish(bench.start("video.end=0.6", "capture=fast", patches, **clip)).returncode == 0
    assert bench.noted("module") == {"prefect", "numpy"}


def test_a_texture_that_appears_or_changes_is_a_miss(bench):
    for name in "hero.obj", "paint.mtl":
        Path(name).write_bytes(textured_pyramid("skin.png")[name])
    seen = set()
    for colour in None, "red", "blue":
        if colour:
            Image.new("RGB", (2, 2), colour).save("skin.png")
        warnings = bench.animate(character="hero.obj").warnings
        assert any("skin.png" in warning for warning in warnings) == (not colour)
        seen.add(bench.results()["animation.glb"])
    assert len(seen) == 3


def test_many_weight_patches_take_few_threads_and_little_room(bench, monkeypatch):
    def box(number):
        return {"min": [-1, 0.97 - number / 1e4, -1], "max": [1, 1, 1]}

    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(start(thread)))
    before = measure_store(bench.store)
    patches = [WEIGHT | {"part": "Neck", "box": box(number)} for number in range(60)]
    bench.animate(patches=patches)
    after = measure_store(bench.store)
    assert len(started) < 50 and bench.calls().count("weight_edits") == 3
    assert after["weight_edits"].size - before["weight_edits"].size < before["weights"].size / 4
    assert after["polish"].size < after["character"].size / 4  # it does not repeat the mesh
    bench.animate(patches=[*patches, WEIGHT])
    assert bench.calls().count("weight_edits") == 1


def test_the_store_keeps_itself_small_but_never_drops_a_paid_capture(bench):
    (paid := bench.store / "deepmotion" / "clip.bvh").parent.mkdir()
    paid.write_bytes(bytes(1_000_000))
    bench.animate("artifacts_gb=0.0005", "outputs=[bvh]", source="shrug.bvh")
    stages = measure_store(bench.store)
    assert sum(usage.size for usage in stages.values()) < 500_000 and paid.exists()
    assert bench.calls() == sorted(MOTION)
    bench.animate("outputs=[bvh]", source="shrug.bvh")
    assert bench.calls() == []  # the newest entries stayed
