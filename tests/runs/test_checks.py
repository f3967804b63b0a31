"""Bad input is refused before any stage runs, and earlier results stay."""

from pathlib import Path

import pytest

import vidanimator


def pose(time, **others):
    return {"kind": "pose", "time": time, "joint": "Head", "rotate": [0, 30, 0], **others}


@pytest.mark.parametrize(
    ("overrides", "keywords", "message"),
    [
        ([], {"source": "wav.bvh"}, r"wav\.bvh does not exist \(the nearest name there is wave\.bvh\)"),
        ([], {"character": "nowhere/a.obj"}, r"a\.obj does not exist; give a mesh"),
        ([], {"source": "empty.mp4"}, r"empty\.mp4 is empty"),
        ([], {"character": "out"}, "out is a folder"),
        ([], {"source": "skin.mtl"}, r"skin\.mtl"),
        ([], {"character": "dance.mp4"}, r"dance\.mp4 is not a kind of mesh"),
        ([], {"source": "human.obj", "character": "wave.bvh"}, "first and the character second"),
        ([], {"out": "skin.mtl/results"}, r"skin\.mtl is a file, where a folder is needed"),
        (["artifacts=skin.mtl"], {}, r"skin\.mtl is a file, where a folder is needed"),
        ([], {"source": "out/human.bvh"}, r"human\.bvh is an input, and a result would replace it"),
        (["video.start=3"], {}, r"video\.start is 3 s, past the end of .*wave\.bvh; the nearest valid time is 1 s"),
        (["video.end=3"], {}, r"video\.end is 3 s, past the end .* the nearest valid time is 1\.03 s"),
        ([], {"source": "dance.mp4", "patches": [pose(1), pose(600)]}, "time of patch 2 is 600 s, past the end"),
        ([], {"patches": [{"kind": "weight", "part": "Head", "vertices": "hat.npy"}]}, r"hat\.npy does not exist"),
        (["capture.model_dir=out"], {"source": "dance.mp4"}, r"pose model .* is missing"),
    ],
)
def test_refusals(bench, overrides, keywords, message):
    Path("empty.mp4").touch()
    before = bench.results()
    with pytest.raises(vidanimator.InputError, match=message):
        bench.animate(*overrides, **keywords)
    assert bench.calls() == [] and bench.results() == before


def test_the_nearest_valid_times_are_valid(bench):
    assert not bench.animate("video.start=1", "video.end=1.03", "outputs=[bvh]").stages["capture"].cached


def test_a_patch_outside_the_trim_or_switched_off_is_no_error(bench):
    bench.animate("video.end=0.3", "outputs=[bvh]")
    plain = bench.results()["human.bvh"]
    bench.animate("video.end=0.3", "outputs=[bvh]", patches=[pose(0.9), pose(50, enabled=False)])
    assert bench.results()["human.bvh"] == plain
    bench.animate("video.end=0.3", "outputs=[bvh]", patches=[pose(0.4)])  # it fades into the trimmed clip
    assert bench.results()["human.bvh"] != plain


def test_an_overlay_is_refused_for_a_folder_of_frames(bench):
    with pytest.raises(vidanimator.InputError, match="overlay, which needs a video"):
        bench.animate("outputs=[overlay]", source=".")
