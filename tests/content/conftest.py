import pytest

from tests.content.commands import Host


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)
