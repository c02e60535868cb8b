import pytest

from tests.serving import Server


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def target(request, tmp_path_factory):
    """A server on each store, for tests that fill it with nonsense."""
    db = request.getfixturevalue("cluster").new_database() if request.param == "postgres" else None
    config = "unfinished_matches = 100_000\nstarting_chips = 1_000_000\nbot_seconds = 0.01"
    with Server(tmp_path_factory.mktemp("target"), "--unlimited", db=db, config=config) as server:
        yield server
