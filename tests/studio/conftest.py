import pytest

from tests.server.conftest import dancer, empty, folder, mascot, serve, store  # noqa: F401
from tests.studio.driver import CHROMIUM, Tab, chromium


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, this thread has an event loop that other tests do not expect."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tab(browser, serve):  # noqa: F811
    """No tab may meet a fault in its script, or ask anything of any server but its own."""
    tabs = []

    def opened(client, view="upload"):
        tabs.append((Tab(browser, client.address, view, (1180, 680)), client.address))
        return tabs[-1][0]

    yield opened
    for tab, _ in tabs:
        tab.page.close()
    for tab, address in tabs:
        assert not tab.faults
        assert all(url.startswith((address, f"blob:{address}", "data:")) for url in tab.requests)
