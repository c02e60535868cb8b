import contextlib
import gc

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.browsing import QUIET, Browsers
from tests.postgres import Cluster
from tests.serving import Server

SLOW = ("slow", "browser")

expect.set_options(timeout=20_000)
gc.set_threshold(50_000, 20, 20)  # With the default, half of collection goes on looking for cycles.


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks what its fixtures give away. Other slow tests are marked where they stand.

    Files with a slow test run first, so that no worker is left alone with one at the end.
    """
    for item in items:
        given = getattr(item, "callspec", None)
        if "chromium" in item.fixturenames:
            item.add_marker("browser")
        if {"serve", "cluster"} & {*item.fixturenames} or (
            given and given.params.get("db") == "postgres"
        ):
            item.add_marker("slow")
    slow = {item.path for item in items if any(map(item.get_closest_marker, SLOW))}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that neither stop it nor need settings of their own."""
    with Server(tmp_path_factory.mktemp("server"), "--unlimited") as running:
        yield running


@pytest.fixture(autouse=True)
def _no_cookie_outlasts_its_test(request):
    if "server" in request.fixturenames:
        request.getfixturevalue("server").http.cookies.clear()


@pytest.fixture
def serve(tmp_path_factory):
    """Starts a server for this test alone: `serve(*flags, config="toml")`."""
    with contextlib.ExitStack() as servers:
        yield lambda *flags, **options: servers.enter_context(
            Server(tmp_path_factory.mktemp("server"), *flags, **options)
        )


@pytest.fixture(scope="session")
def cluster():
    with Cluster("fsync = off") as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """An empty database of each kind, as `--db` takes it."""
    if request.param == "sqlite":
        return str(tmp_path / "parlour.db")
    return request.getfixturevalue("cluster").emptied_database()


# For a module at a time, since Playwright's loop would be in the way of async tests.
@pytest.fixture(scope="module")
def chromium():
    # The shell has the same engine, and opens a page with a third of the work.
    path = needs.program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def browse(chromium):
    """Opens a page as a new person: `browse(server, player=None, path="/")`."""
    browsers = Browsers(chromium)
    yield browsers
    browsers.close()
    assert not browsers.errors
