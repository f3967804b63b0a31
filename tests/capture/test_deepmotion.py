"""The vendor's real SDK against a local stand-in for the service."""

import hashlib
import shutil

import numpy as np
import pytest

import vidanimator
from tests.capture.mock_deepmotion import CLIENT, SECRET, SIGNATURE, Service
from training.human.sample_video import SAMPLE
from vidanimator.capture import deepmotion
from vidanimator.engine.store.pruning import prune_store
from vidanimator.errors import InputError
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.formats.bvh.writer import write_bvh

deepmotion_service = pytest.importorskip("vidanimator.capture.deepmotion_service")


@pytest.fixture
def service(truth, tmp_path, monkeypatch):
    write_bvh(truth, tmp_path / "truth.bvh")
    service = Service((tmp_path / "truth.bvh").read_bytes())
    for name, value in zip(deepmotion_service.VARIABLES, (service.url, CLIENT, SECRET), strict=True):
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(deepmotion, "POLL_STEP", 0)
    monkeypatch.setattr(deepmotion_service, "PAUSE", 0)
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
    assert {"formats=bvh", "model=deepmotion"} < set(service.jobs[0]["params"])
    assert not any("Authorization" in headers for headers in service.storage_headers)

    calls = service.calls
    monkeypatch.delenv(deepmotion_service.VARIABLES[2])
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
                patch.setattr(deepmotion_service, "LONGEST_SILENCE", 0.5)
                patch.setattr(deepmotion_service, "TRIES", 1)
                patch.setattr(service, "silent", {"status"})
            patch.setattr(service, "broken", {fault: 503})
            with pytest.raises(InputError, match="takes up any paid job") as refusal:
                capture()
            assert SIGNATURE not in str(refusal.value)
    assert capture().frames == 240
    assert len(service.jobs) == 1


def test_a_job_whose_start_was_never_acknowledged_is_found_though_it_is_listed_late(service, capture):
    service.lost, service.lag = 1, 3
    assert capture().frames == 240
    assert len(service.jobs) == 1


@pytest.mark.parametrize(("started", "trim"), [(True, "trim=1.0,4.0"), (False, "trim=2.0,3.0")])
def test_after_a_run_is_killed_at_the_start_of_a_job_one_job_is_paid_for(service, capture, monkeypatch, started, trim):
    start_job = deepmotion_service.Service.start_job

    def killed(*arguments):
        if started:
            start_job(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(deepmotion_service.Service, "start_job", killed)
        capture(1.0, 4.0)
    assert capture(2.0, 3.0).start == 2.0
    assert [trim in job["params"] for job in service.jobs] == [True]


def test_passing_errors_and_an_expired_session_are_outlasted(service, capture):
    service.flaky = {route: [503, 429] for route in ("session", "account", "character", "list", "download")}
    service.flaky |= {"upload": [502], "storage": [500], "process": [504], "status": [401, 500]}
    assert capture().frames == 240
    assert len(service.jobs) == 1 and not any(service.flaky.values())


def test_a_status_may_have_null_details(service, capture):
    service.null_details, service.script = True, ["PROGRESS", "PROGRESS", "FAILURE"]
    with pytest.raises(InputError, match="no reason given"):
        capture()
    service.script = ["PROGRESS", "PROGRESS", "SUCCESS"]
    assert capture().frames == 240


@pytest.mark.parametrize("name", ["motion.bvh", "job.txt"])
def test_what_the_first_release_paid_for_is_found(service, capture, tmp_path, name):
    (job := tmp_path / "paid" / hashlib.sha256(SAMPLE.read_bytes()).hexdigest()[:32] / "0-end").mkdir(parents=True)
    (job / name).write_bytes(service.bvh if name == "motion.bvh" else b"job7")
    assert capture().frames == 240 and not service.jobs


def test_nothing_is_uploaded_without_credit_or_an_account(service, capture, monkeypatch):
    service.models = service.models[:1]
    with pytest.raises(InputError, match="no human character"):
        capture()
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
