"""The bots that a server offers: Parlour's, each game's own, and the host's."""

import pytest

from parlour import Game
from parlour.cli.hosting import load_settings
from parlour.games.tictactoe import game as tictactoe
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.lobby import NewTable
from parlour.hall.roster import Roster
from parlour.hall.settings import InvalidSettings, Settings
from parlour.wording import bot_title
from tests.hall.helpers import next_of, people, watching
from tests.serving import Server, eventually, parlour, refusal

LAST_CELL = "def bot(turn):\n    return turn.legal[-1]\n"

noughts = Game(
    "noughts",
    seats=2,
    setup=tictactoe.setup,
    play=tictactoe.play,
    view=tictactoe.view,
    bots={"very_easy": lambda turn: turn.legal[-2]},
)


def roster(*bots):
    return Roster(Settings(bot=[*bots]), {"tictactoe": tictactoe, "noughts": noughts})


def test_a_games_own_bots_are_offered_in_place_of_parlours_which_still_answer():
    assert roster().offered(tictactoe) == {"random": "Random bot", "search": "Search bot"}
    assert roster().offered(noughts) == {"very_easy": "Very easy bot"}
    assert roster().names(noughts) == ["very_easy", "random", "search"]


def test_a_hosts_bot_is_for_every_game_or_for_one():
    offering = roster("all=a.py:bot", "noughts/one=b.py:bot")
    assert [*offering.offered(noughts)] == ["very_easy", "all", "one"]
    with pytest.raises(Refused, match="The bots here are random, search, all"):
        offering.require(tictactoe, "one")


def test_a_name_that_ends_in_bot_is_not_called_one_twice():
    assert bot_title("deep-bot") == "Deep bot"


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ("a.py:bot", "NAME=FILE:FUNCTION"),
        ("mine=a.py", "NAME=FILE:FUNCTION"),
        ("my bot=a.py:bot", "NAME=FILE:FUNCTION"),
        ("search=a.py:bot", "called search already"),
        ("chess/mine=a.py:bot", "chess, which is not served"),
        ("mine=absent.py:bot", "no file called 'absent.py'"),
        ("mine=last.py:other", "does not define a function called 'other'"),
    ],
)
def test_a_mistake_is_named(given, problem, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "last.py").write_text(LAST_CELL)
    with pytest.raises(InvalidSettings, match=problem):
        roster(given).check()


def test_the_setting_comes_from_a_file_or_a_variable(tmp_path, monkeypatch):
    config = tmp_path / "parlour.toml"
    config.write_text('bot = ["mine=bots/a.py:bot"]')
    assert load_settings(config).bot == [f"mine={tmp_path}/bots/a.py:bot"]
    monkeypatch.setenv("PARLOUR_BOT", "one=a.py:bot,two=b.py:bot")
    assert load_settings(config).bot == ["one=a.py:bot", "two=b.py:bot"]


async def test_a_games_own_bot_plays(tmp_path):
    async with Hall.open(Settings(db=str(tmp_path / "parlour.db")), [noughts]) as hall:
        (ada,) = await people(hall, 1)
        table = (await hall.lobby.create(ada, NewTable("noughts", bots=["very_easy"]))).table
        assert table.seats[1].name == "Very easy bot"
        updates = await watching(hall, table.id)
        await hall.move(table.id, ada.id, {"type": "mark", "cell": 0})
        await next_of(updates)
        assert (await next_of(updates)).view(0)["cells"].index(1) == 7


@pytest.mark.slow
def test_a_hosts_bot_is_listed_and_plays_and_its_match_outlives_it(tmp_path):
    (tmp_path / "last.py").write_text(LAST_CELL)
    with Server(tmp_path, "--bot", "tictactoe/last=last.py:bot") as server:
        ada = server.player()
        bots = {game["name"]: game["bots"] for game in ada.get("/api/games").json()}
        assert bots["tictactoe"] == ["random", "search", "last"]
        assert "last" not in bots["splendor"]
        for game, bot in (("splendor", "last"), ("tictactoe", "last.py:bot")):
            assert refusal(ada.post("/api/matches", game=game, bots=[bot])) == (422, "bad_bots")

        match_id = ada.create("tictactoe", bots=["last"])
        ada.move(match_id, "mark", cell=0)
        eventually(lambda: ada.match(match_id)["legal"])
        assert ada.match(match_id)["view"]["cells"][8] == 1

        server.stop()
        server.flags = []
        server.start()
        ada.move(match_id, "mark", cell=1)
        eventually(lambda: ada.match(match_id)["view"]["cells"].count(1) == 2)


@pytest.mark.slow
def test_a_bot_that_will_not_load_stops_the_start(tmp_path):
    flags = "--port", 0, "--feed-port", 0, "--bot", "mine=absent.py:bot"
    done = parlour("serve", *flags, cwd=tmp_path)
    assert done.returncode != 0
    assert "The bot mine will not do" in done.stderr and "Traceback" not in done.stderr
