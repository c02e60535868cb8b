import pytest

from parlour.games.tictactoe import game as tictactoe
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from tests import sample_games
from tests.hall.helpers import assert_sound

GAMES = (tictactoe, sample_games.game, sample_games.bidding)


@pytest.fixture
def open_hall(db):
    return lambda games=GAMES, serving=True, **settings: Hall.open(
        Settings(db=db, bot_seconds=0.02, **settings), games, serving=serving
    )


@pytest.fixture
async def hall(open_hall):
    async with open_hall() as opened:
        yield opened
        await assert_sound(opened)
