"""Damage, kills, a full disk and rivals."""

import os
import shutil
import signal
import socket
import sys
from pathlib import Path

import psutil
import pytest

import vidanimator
from vidanimator.engine.servers.connection import prefect_api
from vidanimator.engine.servers.private_server import PROGRAM
from vidanimator.engine.store.pruning import measure_store, prune_store

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def test_deleted_cut_off_and_corrupt_artifacts_are_made_again(bench):
    before = bench.results()
    shutil.rmtree(bench.store / "transfer")
    for file in [*bench.store.glob("capture/*/arrays.npz"), *bench.store.glob("export/*/animation.glb")]:
        file.write_bytes(file.read_bytes()[:-100])
    next(bench.store.glob("pose_edits/*/entry.json")).write_text("{")
    shutil.rmtree(bench.out)
    bench.animate()
    assert bench.calls() == ["capture_bvh", "export_glb", "pose_edits", "transfer"]
    assert all(bench.results()[name] == before[name] for name in ("animation.glb", "human.bvh"))


def test_the_run_after_a_kill_finishes_the_job(bench):
    before = bench.results()
    process = bench.start("outputs=[bvh]", source="shrug.bvh", environment=bench.hold("export_bvh"))
    bench.wait_until(lambda: any(bench.store.glob(".runs/*/*/human.bvh")))
    process.kill()
    bench.finish(process)
    assert bench.results() == before
    assert bench.calls() == ["capture_bvh", "export_bvh", "pose_edits"]

    bench.animate("outputs=[bvh]", source="shrug.bvh")
    assert bench.calls() == ["export_bvh"]
    assert bench.results()["human.bvh"] != before["human.bvh"]
    assert list(bench.store.glob(".runs/*")) == []


def test_two_runs_at_once_share_the_work_and_outlive_a_prune(bench):
    hold = bench.hold("pose_edits")
    processes = [bench.start("outputs=[bvh]", "-o", out, source="shrug.bvh", environment=hold) for out in "ab"]
    bench.wait_for_call("pose_edits")

    def both_wait():
        claims = [set(file.read_text().split()) for file in bench.store.glob(".runs/*/claims.txt")]
        return len(claims) == 2 and len(claims[0] & claims[1]) >= 3  # the run's record, capture and pose_edits

    bench.wait_until(both_wait)
    assert prune_store(bench.store).entries > 0
    assert list(measure_store(bench.store)) == ["capture"]
    bench.release("pose_edits")
    assert [(done.returncode, done.stderr) for done in map(bench.finish, processes)] == [(0, ""), (0, "")]
    assert bench.calls() == ["capture_bvh", "export_bvh", "pose_edits"]
    assert Path("a/human.bvh").read_bytes() == Path("b/human.bvh").read_bytes()
    assert bench.noted("host") <= {"127.0.0.1", "::1"} and "torch" not in bench.noted("module")


@posix_only
def test_ctrl_c_leaves_at_once_with_one_line(bench):
    before = bench.results()
    restore = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731 (background jobs ignore it)
    process = bench.start("outputs=[bvh]", source="shrug.bvh", environment=bench.hold("export_bvh"), preexec_fn=restore)
    bench.wait_for_call("export_bvh")
    process.send_signal(signal.SIGINT)
    done = bench.finish(process)
    assert (done.returncode, done.stderr) == (130, "\nInterrupted. The stages that finished are cached.\n")
    assert bench.results() == before


def test_a_bad_mesh_is_reported_before_detection_ends_or_prefect_starts(bench):
    before = bench.results()
    Path("notes.obj").write_text("Shopping: eggs, flour\n")
    done = bench.finish(bench.start(source="dance.mp4", character="notes.obj"))
    assert done.returncode == 2 and "notes.obj" in done.stderr and len(done.stderr.splitlines()) == 1
    assert "detect" not in measure_store(bench.store) and "load_mesh" in bench.calls()
    assert "host:" not in bench.log.read_text()  # no server was started
    assert bench.results() == before


def test_a_bad_patch_is_reported_while_the_other_branch_still_runs(bench):
    nothing = "patches=[{kind:weight,part:Head,box:{min:[5,5,5],max:[6,6,6]}}]"
    done = bench.finish(bench.start(nothing, source="shrug.bvh", environment=bench.hold("capture_bvh")))
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1


@posix_only
def test_a_full_disk_leaves_the_earlier_results_whole(bench):
    import resource

    bench.animate("motion.mirror=true", out="mirrored")
    before, room = bench.results(), len(bench.results()["animation.glb"]) // 2
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))  # noqa: E731
    done = bench.finish(bench.start("motion.mirror=true", preexec_fn=limit))
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert bench.results() == before


def test_a_file_that_changes_while_it_is_read_is_not_stored(bench, monkeypatch):
    from vidanimator.formats.bvh import clips

    read = clips.read_bvh
    monkeypatch.setattr(clips, "read_bvh", lambda path, _: (read(path), path.write_text(path.read_text() + " "))[0])
    with pytest.raises(vidanimator.InputError, match=r"shrug\.bvh changed while"):
        bench.animate("outputs=[bvh]", source="shrug.bvh")
    assert measure_store(bench.store)["capture"].entries == 1


def test_settings_files_in_the_working_directory_are_not_for_us(bench):
    Path(".env").write_text("GREETING=hello\n", "utf-16")
    Path("pyproject.toml").write_text('[project]\nname = "other"\n', "utf-8-sig")
    Path("prefect.toml").write_text("half = [")
    done = bench.finish(bench.start("outputs=[bvh]", source="shrug.bvh"))
    assert (done.returncode, done.stderr) == (0, "") and bench.computed() == {"capture", "pose_edits", "export"}


def test_the_private_server_needs_its_password_and_keeps_runs_but_no_events(bench):
    import httpx

    with prefect_api(bench.folder):
        from prefect import get_client
        from prefect.settings import PREFECT_API_URL

        assert httpx.post(f"{PREFECT_API_URL.value()}/flow_runs/count", trust_env=False).status_code == 401
        with get_client(sync_client=True) as client:
            bench.animate("outputs=[bvh]", source="shrug.bvh")
            [run] = client.read_flow_runs(limit=1, sort="START_TIME_DESC")
            assert (run.state_name, Path(run.parameters["project"]["video"]["path"]).name) == ("Completed", "shrug.bvh")
            assert client.read_task_runs() == []  # they would come by events
            assert client.read_deployments() == []  # which no flow asks for, so the whole app is built


def private_servers(process):
    return [child for child in process.children() if PROGRAM in child.cmdline()]


def test_a_private_server_that_dies_is_replaced(bench):
    with prefect_api(bench.folder):
        [server] = private_servers(psutil.Process())
    server.kill()
    server.wait()
    assert bench.animate("outputs=[bvh]", source="shrug.bvh").outputs["bvh"].is_file()


def test_the_private_server_ends_with_a_run_that_is_killed(bench):
    run = bench.start(source="shrug.bvh")
    while not (servers := private_servers(psutil.Process(run.pid))):
        assert run.poll() is None
    run.kill()
    run.communicate(timeout=30)  # which waits for all who hold its standard error
    assert not psutil.wait_procs(servers, timeout=30)[1] or servers[0].status() == psutil.STATUS_ZOMBIE


def test_a_prefect_api_url_with_no_server_is_one_sentence(bench):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/api"
        environment = {"PREFECT_API_URL": url, "PREFECT_HOME": os.fspath(bench.folder)}
        done = bench.finish(bench.start(source="shrug.bvh", environment=environment))
    assert done.returncode == 2
    assert done.stderr == f"Error: No Prefect server answers at {url}; start it, or unset PREFECT_API_URL.\n"
