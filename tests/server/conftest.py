from contextlib import ExitStack

import pytest

from tests.server.projects import write_project
from tests.server.serving import serving


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """One for the server's tests and the browser's, so that each character is rigged only once."""
    return tmp_path_factory.getbasetemp() / "studio-store"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "project").mkdir()
    return folder


@pytest.fixture
def serve(store, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    with ExitStack() as servers:
        yield lambda file: servers.enter_context(serving(file, store))


@pytest.fixture
def empty(serve, folder):
    return serve(folder / "project.yaml")


@pytest.fixture
def dancer(serve, folder):
    """A motion and no character, which is quick."""
    return serve(write_project(folder, None))


@pytest.fixture
def mascot(serve, folder):
    return serve(write_project(folder))
