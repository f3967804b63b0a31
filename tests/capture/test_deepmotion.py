"""The vendor's real SDK against a local stand-in for the service."""

import shutil

import numpy as np
import pytest

import vidanimator
from tests.capture.mock_deepmotion import CLIENT, SECRET, SIGNATURE, Service
from training.human.sample_video import SAMPLE
from vidanimator.capture import deepmotion
from vidanimator.engine.store.pruning import prune_store
from vidanimator.errors import InputError
from vidanimator.formats.bvh.clips import read_bvh, write_bvh

pytest.importorskip("dm.animate3d")


@pytest.fixture
def service(truth, tmp_path, monkeypatch):
    write_bvh(truth, tmp_path / "truth.bvh")
    service = Service((tmp_path / "truth.bvh").read_bytes())
    for name, value in zip(deepmotion.VARIABLES, (service.url, CLIENT, SECRET), strict=True):
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(deepmotion, "POLL_STEP", 0)
    yield service
    service.stop()


@pytest.fixture
def capture(tmp_path):
    def run(start=None, end=None, fps=30, video=SAMPLE):
        return deepmotion.capture_with_deepmotion(video, start, end, fps, tmp_path / "paid")

    return run


def test_a_video_is_paid_for_once_whatever_its_name_trim_or_rate(service, capture, truth, tmp_path, monkeypatch):
    assert np.abs(capture().world()[1] - truth.world()[1]).max() < 0.002
    assert list(service.uploads.values()) == [SAMPLE.read_bytes()]
    assert service.jobs[0]["processor"] == "video2anim"
    assert {"formats=bvh", "model=stock"} < set(service.jobs[0]["params"])
    assert not any("Authorization" in headers for headers in service.storage_headers)

    calls = service.calls
    monkeypatch.delenv(deepmotion.VARIABLES[2])
    part = capture(2.0, 3.0, 15, video=shutil.copy(SAMPLE, tmp_path / "renamed.mp4"))
    assert np.abs(part.root - truth.root[60:91:2]).max() < 0.002
    assert service.calls == calls


def test_a_trim_is_sent_and_only_a_wider_one_costs_more(service, capture, truth):
    assert capture(1.0, 4.0).start == 1.0
    assert "trim=1.0,4.0" in service.jobs[0]["params"]
    assert np.abs(capture(2.0, 3.0).root - truth.root[30:61]).max() < 0.002  # the result starts where its trim does
    assert len(service.jobs) == 1
    capture(0.5, 4.0)
    assert len(service.jobs) == 2


@pytest.mark.parametrize(("code", "message"), [(513, "Failed to detect character.*new job"), (101, "buy more credit")])
def test_a_failed_job_gives_its_reason_and_is_not_kept(service, capture, code, message):
    service.script = ["PROGRESS", code, "SUCCESS"]
    with pytest.raises(InputError, match=message):
        capture()
    assert capture().frames == 240
    assert len(service.jobs) == 2


@pytest.mark.parametrize("fault", ["slow job", "silence", "download", "storage"])
def test_a_job_that_was_cut_short_is_taken_up_and_not_paid_again(service, capture, monkeypatch, fault):
    service.script = ["PROGRESS"]
    monkeypatch.setattr(deepmotion, "LONGEST_WAIT", 0)
    with pytest.raises(InputError, match=r"not finished job job1 .* at no cost"):
        capture()
    service.script = ["SUCCESS"]
    if fault != "slow job":
        with monkeypatch.context() as patch:
            if fault == "silence":
                patch.setattr(deepmotion, "LONGEST_SILENCE", 0.5)
                patch.setattr(service, "silent", {"status"})
            patch.setattr(service, "broken", {fault: 503})
            with pytest.raises(InputError, match="takes up the paid job") as refusal:
                capture()
            assert SIGNATURE not in str(refusal.value)
    assert capture().frames == 240
    assert len(service.jobs) == 1


def test_nothing_is_uploaded_without_credit_or_an_account(service, capture, monkeypatch):
    service.credits = 0
    with pytest.raises(InputError, match="no credit left"):
        capture()
    monkeypatch.setenv("DEEPMOTION_CLIENT_SECRET", "wrong")
    with pytest.raises(InputError, match="refused the account"):
        capture()
    monkeypatch.delenv("DEEPMOTION_CLIENT_ID")
    with pytest.raises(InputError, match="set DEEPMOTION_CLIENT_ID in the environment"):
        capture()
    assert not service.uploads


def test_a_run_stores_no_secret_and_a_prune_keeps_what_was_paid_for(service, truth, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    for _ in range(2):
        overrides = ["capture=deepmotion", "outputs=[bvh]"]
        result = vidanimator.animate(SAMPLE, SAMPLE.with_name("mascot.glb"), out="out", overrides=overrides)
        assert not result.stages["capture"].cached
        written = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
        assert not any(word.encode() in written for word in (CLIENT, SECRET, SIGNATURE))
        prune_store(tmp_path / "artifacts")
    assert len(service.jobs) == 1
    assert np.abs(read_bvh(result.outputs["bvh"]).root - truth.root).max() < 0.002
