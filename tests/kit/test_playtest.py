"""A playtest's figures and findings are true, and depend on nothing but the seed."""

import textwrap
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest

from parlour import Record, find_game, playtest
from parlour.engine import watchdog
from parlour.kit.playtesting import statistics
from parlour.kit.playtesting.naming import MOST_OF_A_TYPE
from parlour.playtest import CannotPlaytest
from tests.kit.playtested import PLANTED, Take
from tests.kit.playtested import game as rules

ROOT = Path(__file__).parents[2]


def run(game, **terms):
    return playtest.run(game, **{"workers": 1, "skill": False} | terms)["runs"][0]


def found(run):
    return {(each["kind"], each.get("move", each.get("seat"))) for each in run["findings"]}


def written(folder, body, game="", head="", name="rules.py"):
    """Writes a game for two, whose flow has this body."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"""
from typing import Literal
from parlour import *
class Table(State):
    sides: dict[str, list[int]]
class Pick(Move):
    n: int
{textwrap.dedent(head)}
@flow
async def play(state):
{textwrap.indent(textwrap.dedent(body), "    ")}
game = Game("small", setup=lambda deal: Table(deal.teams), play=play,
            view=lambda state, seat: state, **{{"seats": 2, **dict({game})}})
""")
    return folder / name


def test_random_tictactoe_has_its_exact_odds():
    report = run("tictactoe", games=5000)
    for seat, odds in zip(report["seats"], [737 / 1260, 121 / 420], strict=True):
        assert seat["interval"][0] < odds < seat["interval"][1]
    assert report["draws"] / 5000 == pytest.approx(8 / 63, abs=0.0093)
    assert report["length"]["interval"][0] < 3203 / 420 < report["length"]["interval"][1]
    assert (report["length"]["p10"], report["length"]["p90"]) in [(5, 9), (6, 9)]
    assert {("seat_advantage", 0), ("dominant_move", "Mark: 4")} <= found(report)
    assert sum(move["taken"] for move in report["moves"]) == round(report["length"]["mean"] * 5000)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in PLANTED if "leaders" not in name])
def test_planted_flaws_are_found_and_a_fair_game_has_none(name):
    options, bot, expected = PLANTED[name]
    seeds = range(10 if bot == "random" else 1)
    runs = [run(rules, games=300, options=options, bots=[bot], seed=seed) for seed in seeds]
    right = sum(expected in found(each) if expected else not found(each) for each in runs)
    assert right >= 0.9 * len(seeds)


@pytest.mark.parametrize("bot", ["random", "greedy"])
@pytest.mark.slow
def test_a_card_that_only_leaders_are_offered_is_not_called_strong(bot):
    report = run(rules, games=600, options={"crown": True}, bots=[bot])
    crown = next(move for move in report["moves"] if move["move"] == "Take: Crown")
    assert crown["takers_won"] > 0.7
    assert crown["effect"]["interval"][0] < 0 < crown["effect"]["interval"][1]
    assert report["findings"] == []


def test_a_moves_worth_is_exact_where_it_is_listed_twice_or_among_many(tmp_path):
    body = """
        ahead = state.rng.random() < 0.5
        listed = [1, 1, 2] if ahead else range(1, 7)
        pick = await ask("pick", 0, Pick, options=[*map(Pick, listed)])
        return Result([int(state.rng.random() > 0.6 * ahead + 0.3 * (pick.n == 1))])
    """
    one = run(written(tmp_path, body), games=4000)["moves"][0]
    assert (one["move"], one["offered"]) == ("Pick: 1", 4000)
    assert one["effect"]["interval"][0] < 0.3 < one["effect"]["interval"][1] < 0.38


def test_the_intervals_follow_students_t():
    assert [statistics.t_for_95(n) for n in (9, 30, 1000)] == pytest.approx(
        [2.262, 2.042, 1.962], abs=0.005
    )
    assert statistics.chance_of(statistics.as_z(4.587, 10)) == pytest.approx(0.001, rel=0.05)


def test_few_games_give_no_finding_and_say_so():
    for games in (1, 5):
        report = run(rules, games=games, options={"strong": 9, "head_start": 9})
        assert report["findings"] == []
        assert "too few games" in report["notes"][0]


def test_a_race_favours_no_seat(tmp_path):
    body = """
        seat, _ = await ask_any("race", [0, 1], Pick, options=[Pick(1)])
        return Result([seat])
    """
    report = run(written(tmp_path, body), games=200)
    assert min(seat["wins"] for seat in report["seats"]) > 80


def test_teams_win_together_and_bots_rotate_through_them(tmp_path):
    body = """
        picks = await ask_all("pick", [0, 1, 2, 3], Pick, options=[Pick(0), Pick(1)])
        red = state.sides["Red"]
        won = sum(picks[seat].n for seat in red) + state.rng.random() > 0.5
        return Result(red if won else state.sides["Blue"])
    """
    game = written(tmp_path, body, 'seats=4, teams=Teams("Red", "Blue")')
    report = run(game, games=100, bots=[lambda turn: turn.legal[1], "random"])
    red, blue = report["teams"]
    assert red["wins"] + blue["wins"] == 100
    assert [report["seats"][seat]["wins"] for seat in red["seats"]] == [red["wins"]] * 2
    assert report["findings"][0]["kind"] == "team_advantage"
    assert report["bots"][0]["share"] > 0.5 > report["bots"][1]["share"]


def test_moves_that_are_never_offered_are_named(tmp_path):
    head = """
        class Buy(Move):
            card: str
        class Nuke(Move): pass
        class Paint(Move):
            colour: Literal["red", "gold"]
        class Say(Move):
            text: str
    """
    body = """
        await ask("paint", 0, Paint | Nuke, options=[Paint("red")])
        await ask("buy", 0, Buy, options=[Buy("A"), Buy("B")], check=lambda x: x.card < "B")
        await ask("say", 1, Say)
    """
    report = run(written(tmp_path, body, head=head), games=200)
    (finding,) = report["findings"]
    assert finding["moves"] == ["Buy: B", "Nuke", "Paint: gold"]
    assert report["draws"] == 200
    assert "“Say”" in report["notes"][-1]


def test_the_moves_that_are_told_apart_are_bounded(tmp_path):
    body = """
        await ask("pick", 0, Pick, options=[Pick(state.rng.randrange(10**9)) for _ in range(9)])
        await ask("bid", 1, Pick, options=[Pick(between(1, 10**6))])
    """
    report = run(written(tmp_path, body), games=200)
    assert Counter(x["wait"] for x in report["moves"]) == {"pick": MOST_OF_A_TYPE + 1, "bid": 1}
    assert sum(move["taken"] for move in report["moves"]) == 400


def test_a_game_that_never_ends_is_unfinished(tmp_path):
    body = """
        while True:
            await ask("pick", 0, Pick, options=[Pick(1)])
    """
    report = playtest.run(written(tmp_path, body), games=2)
    (only,) = report["runs"]
    assert (only["unfinished"], only["draws"], only["length"]["mean"]) == (2, 0, None)
    assert found(only) == {("unfinished", None)}
    assert "Did not end" in playtest.as_html(report)


@pytest.mark.parametrize("trouble", ["1 / 0", "spin()"])
def test_a_crash_is_reported_with_its_replay_and_the_rest_go_on(tmp_path, trouble, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.1)
    body = f"""
        pick = await ask("pick", 0, Pick, options=[*map(Pick, range(8))])
        if pick.n == 5:
            {trouble}
        return Result([0])
    """
    report = run(written(tmp_path, body, head="def spin():\n    while True: pass"), games=16)
    crash = report["findings"][0]
    assert crash["kind"] == "crash"
    assert 0 < crash["games"] == report["crashed"] == 16 - report["seats"][0]["wins"] < 8
    assert crash["replay"].endswith("match.play(0, {'type': 'pick', 'n': 5})")
    with pytest.raises((AssertionError, ZeroDivisionError), match=r"division|without waiting"):
        exec(crash["replay"], {})


GAMES = ["splendor", "hangman", "trivia", "quiz", "escape"] + [
    f"{ROOT}/examples/{name}" for name in ("deckbuilder", "werewolf", "misprint", "draft.py")
]


@pytest.mark.parametrize(("name", "bot"), [(x, "random") for x in GAMES] + [("splendor", "easy")])
@pytest.mark.slow
def test_any_game_is_played_and_its_named_matches_replay(name, bot):
    game = find_game(name)
    report = playtest.run(game, games=3, bots=[bot], seed=4, workers=1)
    (only,) = report["runs"]
    assert (only["crashed"], only["unfinished"]) == (0, 0)
    assert game.title in playtest.as_html(report)
    longest = next(each for each in only["matches"] if each["kind"] == "longest")
    record = playtest.record(game, longest["index"], bots=[bot], seed=4)
    *_, (end, _) = msgspec.json.decode(msgspec.json.encode(record), type=Record).replay(game)
    assert end.result is not None
    assert sum(step.kind == "move" for step in record.steps) == longest["value"]


def test_the_tallies_are_those_of_the_replayed_matches():
    def count(events):
        return {"Points": sum(event.points for event in events)}

    report = run(rules, games=12, count=count)
    replays = [[*playtest.record(rules, index).replay(rules)] for index in range(12)]
    scores = [replay[-1][0].result.scores for replay in replays]
    assert report["seats"][0]["wins"] == sum(each[0] > each[1] for each in scores)
    assert report["counts"][0]["mean"] == round(sum(sum(x.values()) for x in scores) / 12, 4)
    assert report["events"] == [{"name": "scored", "mean": 8, "interval": [8, 8]}]
    margins = [abs(each[0] - each[1]) for each in scores]
    named = {each["kind"]: each for each in report["matches"]}
    assert named["widest_margin"]["index"] == margins.index(max(margins))
    assert named["greatest_comeback"]["value"] > 0


def test_a_head_start_settles_the_winner_at_once():
    lead = run(rules, games=30, options={"head_start": 50})["lead"]
    assert (lead["changes"]["mean"], lead["settled"]["mean"]) == (0, 0)
    assert run(rules, games=30)["lead"]["changes"]["mean"] > 0.2


def test_skill_is_measured_by_a_stronger_bot():
    skill = run("tictactoe", games=500, skill=True)["skill"]
    assert skill["stronger"]["interval"][0] > skill["weaker"]["interval"][1]


def test_variants_are_compared_on_the_same_deals():
    runs = playtest.run(rules, games=200, vary={"head_start": [0, 0, 1]}, workers=1)["runs"]
    assert [each["label"] for each in runs] == ["head_start=0", "head_start=0", "head_start=1"]
    assert {(each["change"], each["sure"]) for each in runs[1]["changes"]} == {(0, False)}
    first_seat = runs[2]["changes"][0]
    assert first_seat["change"] == pytest.approx(
        runs[2]["seats"][0]["share"] - runs[0]["seats"][0]["share"]
    )
    # Two separate playtests of this size could not tell so small a change.
    assert 0 < first_seat["interval"][0] < first_seat["interval"][1] < 0.15


def copies(tmp_path, imports):
    body = 'pick = await ask("pick", 0, Pick, options=[Pick(0), Pick(1)])\nreturn Result([WINNER])'
    for folder, winner in [("new", 1), ("old", 0)]:
        written(tmp_path / folder, body, head=f"from {imports} import WINNER")
        (tmp_path / folder / "fortune.py").write_text(f"WINNER = {winner}")
    return tmp_path / "new", tmp_path / "old"


@pytest.mark.slow
def test_two_copies_of_the_rules_are_kept_apart(tmp_path):
    new, old = copies(tmp_path, ".fortune")
    runs = playtest.run(new, against=old, games=30, workers=2, skill=False)["runs"]
    assert [each["seats"][1]["wins"] for each in runs] == [30, 0]
    assert runs[1]["compared"] == {"from": str(old), "to": str(new)}
    assert runs[1]["changes"][1]["text"].startswith("Seat 1's share of wins rose from 0.0% to 100")


def test_a_copy_that_would_use_the_originals_files_is_refused(tmp_path, monkeypatch):
    new, old = copies(tmp_path, "fortune")
    monkeypatch.syspath_prepend(new)
    with pytest.raises(CannotPlaytest, match=r"from \.fortune import"):
        playtest.run(new, against=old, games=1)


def test_a_bot_is_shown_the_classes_that_it_knows():
    def picky(turn):
        return next(move for move in turn.legal if isinstance(move, Take))

    copy = find_game(Path(__file__).with_name("playtested.py"))
    first, other = playtest.run(rules, against=copy, games=5, bots=[picky], workers=1)["runs"]
    assert (other["crashed"], other["seats"]) == (0, first["seats"])


TERMS = {"games": 130, "bots": ["greedy", "random"], "options": {"strong": 2}, "seed": 3}


@pytest.mark.slow
def test_the_report_is_the_same_on_any_executor():
    from distributed import Client

    alone = playtest.run(rules, workers=1, **TERMS)
    assert playtest.run(rules, workers=2, **TERMS) == alone
    with ThreadPoolExecutor(3) as threads:
        assert playtest.run(rules, executor=threads, **TERMS) == alone
    nowhere = {"dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", **nowhere) as client:
        assert playtest.run(rules, executor=client.get_executor(), **TERMS) == alone
    assert playtest.run(rules, workers=1, **TERMS | {"seed": 4}) != alone


def test_only_a_few_jobs_are_in_flight():
    class Counting(ThreadPoolExecutor):
        given = 0

        def submit(self, *job):
            self.given += 1
            return super().submit(*job)

    ahead = []
    with Counting(1) as pool:
        terms = {"games": 64, "executor": pool, "workers": 2, "skill": False}
        playtest.run("tictactoe", progress=lambda done, _: ahead.append(pool.given - done), **terms)
    assert max(ahead) == 7
