import pytest

from tests import party_games
from tests.parties.crossed_wires import CROSSED_WIRES
from tests.parties.helpers import WEREWOLF
from tests.serving import Server


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("party")
    examples = ("--game", WEREWOLF, "--game", CROSSED_WIRES)
    with Server(folder, "--unlimited", *examples, *party_games.flags(folder)) as running:
        yield running
