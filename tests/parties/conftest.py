import pytest

from tests import party_games
from tests.parties.helpers import WEREWOLF
from tests.serving import Server


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("party")
    with Server(folder, "--unlimited", "--game", WEREWOLF, *party_games.flags(folder)) as running:
        yield running
