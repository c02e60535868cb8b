import pytest

from parlour.hall.hall import Hall
from parlour.hall.settings import Settings


@pytest.fixture
async def hall(tmp_path):
    async with Hall.open(Settings(db=str(tmp_path / "parlour.db")), serving=False) as opened:
        yield opened
