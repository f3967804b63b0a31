import subprocess
import sys

import pytest
from click.testing import CliRunner

import vidanimator
from vidanimator.cli.commands import commands
from vidanimator.cli.display import _Bars, print_result
from vidanimator.engine.store.entries import write_body
from vidanimator.engine.store.lease import open_store
from vidanimator.sample_files import SAMPLE_CHARACTERS


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "vidanimator", "animate", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded and not loaded & {
        "fastapi",
        "hydra",
        "jinja2",
        "joblib",
        "numpy",
        "prefect",
        "rich",
        "torch",
    }
    assert "SOURCE CHARACTER [KEY=VALUE]" in done.stdout


def test_version():
    assert CliRunner().invoke(commands, ["--version"]).output.split()[-1] == vidanimator.__version__


def test_bad_input_exits_with_2_and_one_line_and_writes_nothing(tmp_path):
    command = [sys.executable, "-m", "vidanimator", "animate", "[red]clip.mp4", "a.obj", "-o", "out", "polish=none"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    remedy = "give a video, a BVH file or a folder of OBJ frames"
    assert done.stderr == f"Error: {tmp_path / '[red]clip.mp4'} does not exist; {remedy}.\n"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", [None, *SAMPLE_CHARACTERS])
def test_demo_takes_a_sample_by_name(monkeypatch, name):
    runs = []
    monkeypatch.setattr(
        "vidanimator.runs.project.animate_project", lambda project, out, *_: runs.append((project, out))
    )
    CliRunner().invoke(commands, ["demo", *([name] if name else []), "-o", "there", "motion.fps=12"])
    [(project, out)] = runs
    assert (project.character.path.stem, project.motion.fps, out.name) == (name or "mascot", 12, "there")
    assert project.character.path.is_file() and project.video.path.is_file()


def test_cache_info_and_prune(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_store(tmp_path / "store") as store, store.draft() as draft:
        store.add("capture", "c" * 32, draft, write_body(draft, bytes(2_000_000)))

    def cache(*arguments):
        return CliRunner().invoke(commands, ["cache", *arguments]).output

    assert "0 entries" in cache("info") and "0 entries" in cache("prune") and not (tmp_path / "artifacts").exists()
    assert "capture       1 entry, 2.0 MB" in cache("info", "artifacts=store")
    assert "Removed 0 entries" in cache("prune", "artifacts=store", "--older-than", "1")
    assert "Removed 1 entry, 2.0 MB" in cache("prune", "artifacts=store")


def test_the_report_keeps_text_as_it_is(tmp_path, capsys):
    stages = {"detect": vidanimator.StageReport(True, 0.0), "render": vidanimator.StageReport(False, 2.34)}
    print_result(vidanimator.Result({"glb": tmp_path / "[bold]a" / "b.glb"}, stages, ["[/x] :smile: is missing."]))
    lines = capsys.readouterr().out.splitlines()
    assert lines[:3] == ["detect        cached", "render        ran in 2.3 s", "Warning: [/x] :smile: is missing."]
    assert "[bold]a" in lines[-1]


def test_a_bar_follows_its_stage():
    bars = _Bars()
    bars.started("detect"), bars.started("weights"), bars.progress("detect", 30, 120), bars.finished("weights")
    assert [(bar.description, bar.percentage) for bar in bars.display.tasks] == [("detect", 25)]
