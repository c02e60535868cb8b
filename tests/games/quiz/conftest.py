import pytest

from tests.games.quiz.rooms import import_rivers
from tests.serving import Server


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    """A server that has imported rivers.csv."""
    with Server(tmp_path_factory.mktemp("quiz"), "--unlimited") as running:
        import_rivers(running)
        yield running
