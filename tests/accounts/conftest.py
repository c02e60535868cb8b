import pytest

from parlour.hall.hall import Hall
from parlour.hall.settings import Settings


@pytest.fixture
async def hall(db):
    async with Hall.open(Settings(db=db), serving=False) as opened:
        yield opened
