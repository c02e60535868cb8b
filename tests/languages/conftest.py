import pytest

from tests.languages.made_up import config_for
from tests.serving import Server


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server with the made-up languages, for each file that needs no settings of its own."""
    folder = tmp_path_factory.mktemp("made-up")
    with Server(folder, "--unlimited", config=config_for(folder)) as server:
        yield server
