import msgspec
import pytest

from parlour import HOST, IllegalMove, InvalidSetup
from parlour.games.escape import game
from parlour.puzzles import Scenario
from tests.puzzles.examples import NOW, after, lighthouse


class Table:
    """Saves and loads before every move, as if the server restarted each time."""

    def __init__(self, wait_for_host=False, **fields):
        house = {"scenario": lighthouse(**fields), "wait_for_host": wait_for_host}
        self.match, _ = game.start(house=house, now=NOW)
        self.told = []

    def play(self, seat, kind, at, fields):
        loaded = game.load(self.match.save())
        self.match, events = loaded.apply(seat, {"type": kind, **fields}, after(at))
        self.told += [events.seen_by(0), self.view, self.match.legal(0)]
        return msgspec.to_builtins(events.seen_by(seat))

    def guess(self, puzzle, text, at=0):
        return self.play(0, "guess", at, {"puzzle": puzzle, "text": text})

    def hint(self, puzzle, tier, at=0):
        return self.play(0, "hint", at, {"puzzle": puzzle, "tier": tier})

    def host(self, kind, at=0, **fields):
        return self.play(HOST, kind, at, fields)

    def escape(self, at=0):
        for puzzle, text in [("tides", "Neap"), ("flags", "Été"), ("lamp", "Fresnel")]:
            self.guess(puzzle, text, at)

    @property
    def view(self):
        return self.match.view(0)


def refused(action, *args, **more):
    with pytest.raises(IllegalMove) as caught:
        action(*args, **more)
    return caught.value


def test_a_team_escapes():
    table = Table(ending="Daylight!")
    assert table.view["ending"] == ""
    table.hint("tides", 1)
    table.escape(at=90)
    assert table.match.result.winners == [0]
    view = table.view
    assert (view["phase"], view["completed"], view["ending"]) == ("escaped", True, "Daylight!")
    assert (view["clock"]["played"], view["clock"]["penalty"]) == (90, 60)
    assert refused(table.guess, "bottle", "x").code == "game_over"


def test_no_answer_or_partial_reaches_the_team():
    table = Table()
    table.guess("tides", "ebbing")
    assert "lens" not in str(table.told)
    table.escape()
    told = str(table.told)
    assert "which kind" in told and "lens" in told
    for secret in ("Neap", "Morte", "ebbing", "Été", "Marlin", "Fresnel", "moon"):
        assert secret not in told
    assert table.match.view(None) is None
    assert not game.open_record
    assert table.match.view(HOST)["attempts"][0]["text"] == "ebbing"


@pytest.mark.parametrize("text", ["?", "x" * 5000, "a\ud800"], ids=["empty", "long", "broken"])
def test_an_invalid_guess_is_a_move(text):
    table = Table()
    (event,) = table.guess("tides", text)
    assert event["outcome"] == "invalid"
    assert table.view["puzzles"][0]["guesses"] == 0
    assert len(msgspec.json.encode(table.match.view(HOST)["attempts"])) < 400


def test_a_throttled_guess_is_a_refusal():
    table = Table()
    for text in ["no", "?"] * 5:
        table.guess("tides", text)
    refusal = refused(table.guess, "tides", "neap", at=20.5)
    assert (refusal.code, "in 40 seconds" in refusal.message) == ("throttled", True)
    assert table.view["puzzles"][0]["retry_at"] == after(60)
    assert table.guess("tides", "neap", at=60)[0]["outcome"] == "correct"


def test_the_same_tier_twice_is_one_hint():
    table = Table()
    assert refused(table.hint, "tides", 2).code == "hint_out_of_order"
    assert len(table.hint("tides", 1)) == 1
    assert table.hint("tides", 1) == []
    assert table.view["clock"]["penalty"] == 60
    table.hint("tides", 2)
    assert refused(table.hint, "tides", 3).code == "no_hints_left"
    assert refused(table.hint, "lamp", 1).code == "locked"


def test_a_pushed_hint_is_free():
    table = Table()
    assert table.match.view(HOST)["puzzles"][0]["next_hint"] == "Look at the moon"
    table.host("push_hint", puzzle="tides", tier=1)
    table.hint("tides", 1)
    assert table.view["puzzles"][0]["hints"] == ["Look at the moon"]
    assert table.view["clock"]["penalty"] == 0


def test_the_host_opens_skips_and_speaks():
    table = Table()
    assert table.host("open", puzzle="bottle") == [{"type": "opened", "puzzles": ("bottle",)}]
    assert refused(table.host, "open", puzzle="lamp").code == "not_manual"
    table.host("say", text=" Five minutes! ")
    assert table.view["messages"][0]["text"] == "Five minutes!"
    assert refused(table.host, "say", text=" ").code == "empty_message"
    table.host("say", text="x" * 500)
    assert refused(table.host, "say", text="x" * 501).code == "unknown_move"
    for puzzle in ("tides", "flags", "lamp"):
        table.host("skip", at=30, puzzle=puzzle)
    assert table.match.result.winners == [0]
    assert table.view["clock"]["last_solve"] == 30


def test_a_team_has_none_of_the_hosts_moves():
    table = Table(minutes=1)
    for kind, fields in [("skip", {"puzzle": "tides"}), ("add_time", {"seconds": 9}), ("end", {})]:
        assert refused(table.play, 0, kind, 0, fields).code == "not_your_turn"


def test_nothing_shows_or_runs_until_the_host_starts():
    table = Table(wait_for_host=True, minutes=1)
    assert (table.view["puzzles"], table.match.deadline) == ([], None)
    assert refused(table.guess, "tides", "neap").code == "not_started"
    table.host("add_time", seconds=30)
    table.host("start", at=500)
    assert table.match.deadline == table.view["clock"]["deadline"] == after(590)
    assert refused(table.host, "start").code == "already_started"


def test_a_pause_stops_the_clock_and_the_team():
    table = Table(minutes=1)
    table.host("pause", at=10)
    assert refused(table.guess, "tides", "neap", at=20).code == "paused"
    assert refused(table.hint, "tides", 1, at=20).code == "paused"
    table.host("add_time", at=30, seconds=60)
    table.host("resume", at=1000)
    assert table.match.deadline == table.view["clock"]["deadline"] == after(1110)
    table.escape(at=1110)
    assert (table.view["phase"], table.view["clock"]["played"]) == ("escaped", 120)


def test_time_runs_out():
    table = Table(minutes=1)
    table.match, _ = table.match.tick(after(600))
    assert table.match.result.winners == []
    assert (table.view["phase"], table.view["clock"]["played"]) == ("out_of_time", 60)


def test_with_no_limit_the_host_ends_it():
    table = Table()
    assert refused(table.host, "add_time", seconds=60).code == "no_time_limit"
    table.host("end", at=5)
    assert (table.view["phase"], table.match.result.winners) == ("ended", [])


def test_the_save_does_not_grow_with_play():
    table, sizes = Table(), []
    for minute in range(60):
        table.guess("tides", "no", at=minute * 60)
        table.host("say", at=minute * 60, text="Keep going")
        sizes.append(len(table.match.save()))
    assert sizes[-1] - sizes[30] < 10


@pytest.mark.parametrize("scenario", ["nope", {"id": "a", "puzzles": []}, "{", "{}", "{\ud800"])
def test_a_bad_scenario_starts_nothing(scenario):
    with pytest.raises(InvalidSetup) as caught:
        game.start(house={"scenario": scenario})
    assert caught.value.code == "bad_scenario"


def test_the_bounds_on_added_time():
    table = Table(minutes=1)
    for allowed, beyond in [(1, 0), (86_400, 86_401)]:
        table.host("add_time", seconds=allowed)
        assert refused(table.host, "add_time", seconds=beyond).code == "unknown_move"
    assert table.match.deadline == after(60 + 1 + 86_400)


def test_the_teams_of_an_event_share_one_check_of_its_scenario(monkeypatch):
    values = Scenario.from_dict(lighthouse(title="Checked once")).to_dict()
    checked, from_dict = [], Scenario.from_dict
    monkeypatch.setattr(Scenario, "from_dict", lambda each: checked.append(1) or from_dict(each))
    for _ in range(3):
        game.start(house={"scenario": values})[0].view(0)
    assert len(checked) == 1
    with pytest.raises(InvalidSetup):
        game.start(house={"scenario": {**values, "title": "\ud800"}})
