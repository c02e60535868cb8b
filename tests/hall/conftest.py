import pytest

from parlour.games.tictactoe import game as tictactoe
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.store.database import wall_time
from tests import sample_games
from tests.hall.helpers import Clock, assert_sound

GAMES = (tictactoe, sample_games.game, sample_games.bidding)


@pytest.fixture
def open_hall(db):
    return lambda games=GAMES, serving=True, clock=wall_time, **settings: Hall.open(
        Settings(db=db, bot_seconds=0.02, **settings), games, serving=serving, clock=clock
    )


@pytest.fixture
async def hall(open_hall):
    async with open_hall() as opened:
        yield opened
        await assert_sound(opened)


@pytest.fixture
def clock():
    return Clock()
