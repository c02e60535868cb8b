import json

import pytest
import typer
from typer.testing import CliRunner

from parlour import find_game
from parlour.bots import NoMove, find_bot
from parlour.bots import arena as series
from parlour.cli.arena import arena
from parlour.engine import watchdog
from parlour.testing import check
from tests import group_games
from tests.bots import games
from tests.bots.games import game_of
from tests.serving import parlour

RANDOM = find_bot("random")

app = typer.Typer()
app.command()(arena)


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def score_of(game, bots, count):
    return series.tally(series.play_game(game, bots, number) for number in range(count))


def test_seats_rotate():
    assert score_of(game_of(games.first_seat_wins, seats=3), [RANDOM] * 3, 7).wins == [3, 2, 2]


def strong(turn):
    return turn.legal[-1]


def weak(turn):
    return turn.legal[0]


def test_one_bot_plays_a_whole_team_and_the_sides_rotate():
    assert score_of(group_games.tug, [weak, strong], 4).wins == [0, 4]
    assert score_of(group_games.tug, [strong, strong], 4).wins == [2, 2]  # Red wins each tie.
    uneven = {"Red": 2, "Blue": 3}
    played = [series.play_game(group_games.tug, [strong] * 2, n, teams=uneven) for n in range(2)]
    assert [each.winners for each in played] == [[1], [0]]


def test_with_a_bot_for_each_seat_partners_share_a_win():
    score = score_of(group_games.tug, [weak, weak, weak, strong], 4)
    assert (score.wins, score.draws) == ([0, 4, 0, 4], 0)


def test_the_command_takes_a_bot_for_each_team(tmp_path):
    (rules := tmp_path / "rules.py").write_text("from tests.group_games import tug as game")
    score = json.loads(run(rules, "random", "random", "--seats", 6, "--games", 4, "--json").stdout)
    assert sum(score["wins"]) == 4
    assert "or for each of the teams Red, Blue" in run(rules, "random").stderr
    assert "Blue needs 2" in run(rules, *["random"] * 2, "--teams", '{"Red":3,"Blue":1}').stderr


def test_deadlines_pass_and_several_seats_may_be_asked_at_once():
    for play in (games.say_please, games.guess_at_once):
        assert sum(score_of(game_of(play), [RANDOM] * 2, 4).wins) == 4


def test_a_game_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(series, "LONGEST_GAME", 20)
    score = score_of(game_of(games.endless), [RANDOM] * 2, 2)
    assert (score.draws, score.unfinished) == (2, 2)
    assert "had not ended" in score.warnings[0]


def test_a_game_that_lists_no_moves_is_refused():
    with pytest.raises(NoMove, match=r"does not list.*`options`"):
        score_of(game_of(games.free_text), [RANDOM] * 2, 1)


@pytest.mark.parametrize(
    ("wins", "played", "interval"),
    [(0, 10, (0, 0.2775)), (5, 10, (0.2366, 0.7634)), (10, 10, (0.7225, 1))],
)
def test_wilson_intervals(wins, played, interval):
    assert series.wilson_interval(wins, played) == interval


def test_json_has_wins_in_the_order_given_and_one_seed_gives_one_score():
    words = "tictactoe", "random", "search", "--games", 6, "--iterations", 100, "--json"
    once, twice = (json.loads(run(*words, "--seconds", 60).stdout) for _ in range(2))
    assert once["wins"] == twice["wins"]
    assert once["wins"][1] > once["wins"][0]
    assert sum(once["wins"]) + once["draws"] == 6


def test_the_table_has_a_row_for_each_bot():
    printed = run("splendor", "random", "random", "random", "--games", 1).stdout
    assert printed.count("random") == 3
    assert "21% to 100%" in printed


def test_it_says_when_search_had_to_move_at_random():
    result = run(games.__file__, "search", "random", "--games", 2, "--json")
    assert "search moved at random" in result.stderr
    assert "`number`" in json.loads(result.stdout)["warnings"][0]


def test_the_games_provider_supplies_the_house(tmp_path):
    (rules := tmp_path / "rules.py").write_text(
        "from msgspec import Struct\n"
        "from tests.bots.games import first_seat_wins, game_of\n"
        "class House(Struct):\n    word: str\n"
        "async def provide(supply):\n    return {'word': 'owl'}\n"
        "game = game_of(first_seat_wins, house=House, provider=provide)\n"
    )
    result = run(rules, "random", "random", "--games", 2, "--json")
    assert json.loads(result.stdout)["wins"] == [1, 1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_bot_of_ones_own_may_print_and_import_its_neighbours(tmp_path, monkeypatch, encoding):
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")  # Puts sys.path back afterwards.
    (tmp_path / "bot_neighbour.py").write_text("FIRST = 0\n")
    (tmp_path / "my bot.py").write_text(
        "from bot_neighbour import FIRST\r\n"
        "def first(turn):\r\n    print('hm')\r\n    return turn.legal[FIRST]\r\n",
        encoding,
    )
    bot = f"{tmp_path / 'my bot.py'}:first"
    assert json.loads(run("tictactoe", bot, bot, "--games", 3, "--json").stdout)["wins"] == [2, 1]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["chess", "random"], "no game or file called 'chess'"),
        (["typo.py", "random"], "NameError"),
        (["tictactoe", "random"], "Name one bot for each seat"),
        (["tictactoe", "random", "clever"], "no bot called 'clever'"),
        (["tictactoe", "random", "gone.py:bot"], "no file called 'gone.py'"),
        (["tictactoe", "random", "bot.py:gone"], "does not define a function called 'gone'"),
        (["tictactoe", "random", "bot.py:lazy"], "bot 2 chose None"),
        (["splendor", "random", "random", "--options", '{"clock": 0}'], "clock will not do"),
        (["splendor", "random", "random", "--house", "[]"], "JSON object"),
    ],
)
def test_a_mistake_is_named(words, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "bot.py").write_text("def lazy(turn): pass\n")
    (tmp_path / "typo.py").write_text("game = Gaem()\n")
    result = run(*words)
    assert result.exit_code != 0
    assert said in result.stderr


def test_it_finds_a_games_own_bots_and_names_them_when_one_is_unknown():
    words = "--games", 2, "--iterations", 1, "--seconds", 60, "--json"
    assert json.loads(run("splendor", "random", "hard", *words).stdout)["wins"] == [0, 2]
    assert "easy, normal, hard" in run("splendor", "random", "harder").output


PILE = """
from parlour import Game, Move, Result, State, ask, flow
class Pile(State): pass
class Take(Move): pass
class Leave(Move): pass
@flow
async def play(pile):
    move = await ask("pick", 0, Take | Leave)
    return Result([0] if isinstance(move, Take) else [])
game = Game("pile", seats=1, setup=lambda _: Pile(), play=play, view=lambda *_: {}, rollout=%s)
"""


@pytest.mark.slow
@pytest.mark.parametrize("module", ["pile", "boxed.rules"])
def test_a_bot_that_imports_its_games_moves_gets_the_games_own(tmp_path, module):
    rules = tmp_path / f"{module.replace('.', '/')}.py"
    rules.parent.mkdir(exist_ok=True)
    rules.write_text(PILE % None)
    (tmp_path / "taker.py").write_text(
        f"import {module}\nTake = {module}.Take\n"
        "def bot(turn): return next(x for x in turn.legal if isinstance(x, Take))"
    )
    done = parlour("arena", rules, f"{tmp_path / 'taker.py'}:bot", "--games", 2, "--json")
    assert json.loads(done.stdout)["wins"] == [2], done.stderr


@pytest.mark.parametrize(
    ("rollout", "said"), [("lambda *_: None", "`rollout` gives None"), ("lambda *_: 1 / 0", "Zero")]
)
def test_check_finds_a_broken_rollout(tmp_path, rollout, said):
    (tmp_path / "pile.py").write_text(PILE % rollout)
    with pytest.raises(AssertionError, match=said):
        check(find_game(tmp_path / "pile.py"), matches=1)


def test_a_bot_has_the_seconds_given_and_is_stopped_if_it_never_answers(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.1)
    (tmp_path / "pile.py").write_text(PILE % None)
    (tmp_path / "slow.py").write_text(
        "import time\ndef bot(turn):\n    time.sleep(0.4)\n    return turn.legal[0]\n"
        "def stuck(turn):\n    while True: pass"
    )
    words = "--games", 1, "--seconds"
    assert run(tmp_path / "pile.py", f"{tmp_path}/slow.py:bot", *words, 0.4).exit_code == 0
    stopped = run(tmp_path / "pile.py", f"{tmp_path}/slow.py:stuck", *words, 0.01)
    assert stopped.exit_code == 1 and "while True" in stopped.output
