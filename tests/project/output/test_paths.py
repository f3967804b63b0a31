from pathlib import Path

import pytest

from vidanimator.project.output.paths import portable_path, without_folders


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "users" / "someone"))
    return Path.home()


@pytest.mark.parametrize(
    ("path", "folder", "written"),
    [
        ("users/someone/work/a.mp4", "users/someone/work/out", "../a.mp4"),
        ("users/someone/films/a.mp4", "users/someone/work/out", "~/films/a.mp4"),
        ("users/someone/a.mp4", "users/someone", "a.mp4"),
        ("users/someone/a.mp4", "users/out", "~/a.mp4"),
        ("users/someone/a.mp4", ".", "~/a.mp4"),
        ("disk/films/a.mp4", "lab/out", "../../disk/films/a.mp4"),
        ("out/~x", "out", "./~x"),
    ],
)
def test_a_written_path_does_not_show_the_home_folder(tmp_path, path, folder, written):
    assert portable_path(tmp_path / path, tmp_path / folder) == written


def test_nor_does_a_message(home, tmp_path):
    message = f"{home / 'a.obj'} and {tmp_path / 'disk' / 'b.obj'} are not in {home}; look again."
    assert without_folders(message, [tmp_path / "disk"]) == "a.obj and b.obj are not in .; look again."
