from pathlib import Path

import pytest

from tests import needs


@pytest.fixture
def tool():
    """The path of a program that `npm ci --prefix tests/front_end` installs."""
    needs.program("node")
    return lambda name: needs.program(str(Path(__file__).with_name("node_modules") / ".bin" / name))
