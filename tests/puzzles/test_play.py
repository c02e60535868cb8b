import json
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from parlour.puzzles import (
    InvalidAnswer,
    InvalidProgress,
    InvalidTeam,
    Progress,
    PuzzleEngine,
    PuzzleRefused,
    Scenario,
    WindowLimiter,
)
from tests.puzzles.examples import NOW, after, lighthouse, puzzle, scenario

LIGHTHOUSE = Scenario.from_dict(lighthouse())
AT = "2030-05-01T18:00:00.000000+00:00"


class Team:
    def __init__(self, engine=None, name="red"):
        self.engine, self.name, self.progress = engine or PuzzleEngine(LIGHTHOUSE), name, Progress()

    def guess(self, puzzle, text, now=NOW):
        return self.do("guess", puzzle, text, team=self.name, now=now)

    def do(self, action, *args, now=NOW, **more):
        result = getattr(self.engine, action)(self.progress, *args, now=now, **more)
        self.progress = result.progress
        return result


def refusal(action, *args):
    with pytest.raises(PuzzleRefused) as caught:
        action(*args)
    return caught.value.code


def test_a_team_plays_to_the_finale():
    team = Team()
    start = team.progress
    assert team.guess("tides", "spring").outcome == "wrong"
    assert team.guess("tides", "ebbing").message == "Yes, but which kind?"
    assert team.guess("tides", "morte eau").opened == ()
    result = team.guess("flags", "ÉTÉ")
    assert (result.opened, result.completed) == (("lamp",), False)
    assert team.guess("lamp", "fresnel").completed
    assert team.progress.guesses == {"tides": 3, "flags": 1, "lamp": 1}
    team.do("open", "bottle")
    assert not team.guess("bottle", "marlin").completed
    assert start == Progress()


def test_with_no_finale_every_puzzle_counts():
    team = Team(PuzzleEngine(Scenario.from_dict(lighthouse(finale=None))))
    team.do("open", "bottle")
    ends = [team.do("skip", each).completed for each in ("tides", "flags", "lamp", "bottle")]
    assert ends == [False, False, False, True]


def test_a_refused_guess_spends_nothing():
    team = Team()
    team.do("skip", "tides")
    codes = [refusal(team.guess, each, "x") for each in ("nope", "lamp", "bottle", "tides")]
    assert codes == ["unknown_puzzle", "locked", "locked", "solved"]
    assert team.engine.limiter.windows == {}


def test_an_invalid_guess_spends_an_attempt_but_is_not_counted():
    team = Team()
    for _ in range(10):
        with pytest.raises(InvalidAnswer):
            team.guess("tides", "?")
    assert team.guess("tides", "neap").outcome == "throttled"
    assert team.progress == Progress()


def test_ten_guesses_in_a_window_that_is_not_extended():
    team = Team()
    assert {team.guess("tides", "no", after(n)).outcome for n in range(10)} == {"wrong"}
    before = team.progress
    result = team.guess("tides", "neap", after(15))
    assert (result.outcome, result.retry_after) == ("throttled", timedelta(seconds=45))
    assert team.guess("tides", "neap", after(59.999999)).outcome == "throttled"
    assert team.progress == before
    assert team.guess("tides", "neap", after(60)).outcome == "correct"


def test_the_limiter_counts_by_scenario_team_and_puzzle():
    limiter = WindowLimiter(limit=1)
    red = Team(PuzzleEngine(LIGHTHOUSE, limiter))
    elsewhere = Team(PuzzleEngine(Scenario.from_dict(lighthouse(id="other")), limiter))
    tries = [(red, "tides"), (red, "flags"), (Team(red.engine, "blue"), "tides")]
    for expected in ("wrong", "throttled"):
        for team, id in [*tries, (elsewhere, "tides")]:
            assert team.guess(id, "no").outcome == expected
    red.guess("tides", "no", after(60))
    assert len(limiter.windows) == 1


@pytest.mark.parametrize("name", ["ada@example.org", ""])
def test_a_team_is_not_an_address(name):
    with pytest.raises(InvalidTeam):
        Team(name=name).guess("tides", "neap")


def test_a_time_needs_its_zone():
    with pytest.raises(ValueError, match="zone"):
        Team().guess("tides", "neap", NOW.replace(tzinfo=None))


def test_hints_come_in_order():
    team = Team()
    first, second = team.do("hint", "tides"), team.do("hint", "tides", pushed=True)
    assert (first.hint.penalty, first.tier, first.left, first.pushed) == (60, 1, 1, False)
    assert (second.hint.text, second.tier, second.left) == ("It is half full", 2, 0)
    assert [each.pushed for each in team.progress.hints] == [False, True]
    assert refusal(team.do, "hint", "tides") == "no_hints_left"
    assert refusal(team.do, "hint", "lamp") == "locked"


def test_the_host_opens_and_skips():
    team = Team()
    assert refusal(team.do, "open", "lamp") == "not_manual"
    assert refusal(team.do, "skip", "bottle") == "locked"
    assert team.do("open", "bottle").opened == ("bottle",)
    assert refusal(team.do, "open", "bottle") == "already_open"
    team.do("skip", "tides")
    assert team.do("skip", "flags").opened == ("lamp",)
    assert refusal(team.do, "skip", "flags") == "solved"


def test_the_view():
    team = Team()
    team.do("hint", "tides")
    team.guess("tides", "ebbing")
    team.guess("tides", "neap")
    tides, flags, _, lamp = team.engine.view(team.progress)["puzzles"]
    assert tides == {
        "id": "tides",
        "status": "solved",
        "title": "Puzzle tides",
        "hints": ["Look at the moon"],
        "hints_left": 1,
        "guesses": 2,
        "solved_at": AT,
        "skipped": False,
    }
    assert flags["status"] == "open"
    assert {name: value for name, value in lamp.items() if value} == {
        "id": "lamp",
        "status": "locked",
    }


def test_progress_is_stored_in_utc_to_the_microsecond():
    team, paris = Team(), timezone(timedelta(hours=2))
    team.do("hint", "tides", pushed=True)
    team.do("open", "bottle")
    team.guess("tides", "neap", datetime(2030, 5, 1, 20, 0, 0, 7, tzinfo=paris))
    stored = json.loads(json.dumps(team.progress.to_dict()))
    assert stored == {
        "solved": {"tides": {"at": "2030-05-01T18:00:00.000007+00:00", "skipped": False}},
        "opened": {"bottle": AT},
        "hints": [{"puzzle": "tides", "tier": 1, "at": AT, "pushed": True}],
        "guesses": {"tides": 1},
    }
    assert Progress.from_dict(LIGHTHOUSE, stored) == team.progress


def hints(*tiers, puzzle="tides"):
    return {"hints": [{"puzzle": puzzle, "tier": n, "at": AT, "pushed": False} for n in tiers]}


@pytest.mark.parametrize(
    "values",
    [
        {"solved": {"nope": {"at": AT, "skipped": False}}},
        {"opened": {"nope": AT}},
        {"guesses": {"nope": 1}},
        hints(1, puzzle="nope"),
        *(hints(*tiers) for tiers in [(0,), (2,), (2, 1), (1, 1), (1, 2, 3)]),
        *({"guesses": {"tides": count}} for count in (-1, 1_000_001, True, "1")),
        {"opened": {"bottle": "2030-05-01T18:00:00"}},
        {"opened": {"bottle": "9999-12-31T23:59:59-10:00"}},
        {"score": 1},
        [],
    ],
)
def test_progress_that_is_refused(values):
    with pytest.raises(InvalidProgress):
        Progress.from_dict(LIGHTHOUSE, values)


def test_the_highest_count_can_be_played_on_and_read_back():
    team = Team()
    team.progress = Progress.from_dict(LIGHTHOUSE, {"guesses": {"tides": 1_000_000, "flags": 0}})
    team.guess("tides", "no")
    assert Progress.from_dict(LIGHTHOUSE, team.progress.to_dict()).guesses["tides"] == 1_000_000


def test_the_manuals_example_runs():
    page = (Path(__file__).parents[2] / "docs/reference/puzzles.md").read_text("utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["progress"].guesses == {"city": 1}


SOLVE = {"at": AT}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"solved": {"tides": SOLVE, "lamp": SOLVE}}, "lamp was solved, but it is locked"),
        ({"solved": {"bottle": SOLVE}}, "bottle was solved"),
        (hints(1, puzzle="lamp"), "lamp was given a hint"),
        ({"guesses": {"bottle": 1}}, "bottle was guessed at"),
        ({"opened": {"tides": AT}}, "it is not manual"),
    ],
)
def test_progress_that_no_play_could_produce(values, words):
    with pytest.raises(InvalidProgress, match=words):
        Progress.from_dict(LIGHTHOUSE, values)


def test_two_solves_cannot_unlock_each_other():
    late = {"after_solves": 1}
    room = Scenario.from_dict(scenario(puzzle(), *(puzzle(id, unlock=late) for id in "bc")))
    with pytest.raises(InvalidProgress, match="b was solved"):
        Progress.from_dict(room, {"solved": {"b": SOLVE, "c": SOLVE}})


def test_progress_is_judged_by_neither_times_nor_the_order_of_keys():
    solved = {"lamp": {"at": "2001-01-01T00:00:00Z"}, "flags": SOLVE, "tides": SOLVE}
    progress = Progress.from_dict(LIGHTHOUSE, {"solved": solved, "guesses": {"bottle": 0}})
    assert LIGHTHOUSE.is_completed_by(progress.solved)


def test_an_empty_map_may_be_written_as_php_does():
    empty = {"solved": [], "opened": [], "hints": [], "guesses": []}
    assert Progress.from_dict(LIGHTHOUSE, empty) == Progress()
    written = scenario(puzzle(partials=[], unlock=[], normalize=[]))
    assert Scenario.from_dict(written) == Scenario.from_dict(scenario())


def test_an_unknown_or_repeated_id_completes_nothing():
    room = Scenario.from_dict(scenario(puzzle("a"), puzzle("b")))
    assert not room.is_completed_by(["a", "z"]) and not room.is_completed_by(["a", "a"])
    assert room.is_completed_by(["z", "b", "a"])


def test_a_scenario_that_was_checked_before_plays_the_same():
    again = Scenario.from_checked(json.dumps(LIGHTHOUSE.to_dict()))
    assert (again.to_dict(), again.order()) == (LIGHTHOUSE.to_dict(), LIGHTHOUSE.order())
    outcomes = [again.check("tides", each).outcome for each in ("NEAP", "ebbing", "spring")]
    assert outcomes == ["correct", "partial", "wrong"]


def test_hints_that_are_pushed_together_are_as_if_pushed_one_by_one():
    engine = PuzzleEngine(LIGHTHOUSE)
    first = engine.hint(Progress(), "tides", now=NOW).progress
    second = engine.hint(first, "tides", now=after(5), pushed=True).progress
    assert engine.push_hints(first, {"tides": 2}, now=after(5)) == second
    assert engine.push_hints(second, {"tides": 1}, now=after(9)) == second
    assert second.tiers() == {"tides": 2}
    for tiers, code in [({"tides": 3}, "no_hints_left"), ({"bottle": 1}, "locked")]:
        with pytest.raises(PuzzleRefused) as refused:
            engine.push_hints(first, tiers, now=NOW)
        assert refused.value.code == code
