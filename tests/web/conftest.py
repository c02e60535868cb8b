import pytest

from tests import sample_games
from tests.serving import Server


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A server that also has the sample game `count`."""
    flags = ("--unlimited", "--game", sample_games.__file__)
    with Server(tmp_path_factory.mktemp("site"), *flags) as running:
        yield running
