"""`handle` alone: no database, no event loop and no real clock."""

import pytest

from parlour.hall.features import StoredTerms
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.features.moves import MakeMove
from parlour.hall.features.seating import Create, Dealing, Sit
from parlour.hall.features.upkeep import Wake
from parlour.hall.handling import handle
from parlour.hall.settings import Settings
from parlour.hall.table.changes import Conditions
from parlour.hall.time import SECOND
from parlour.store.matches import Seat
from tests.sample_games import BLIND, CRASH, END, REFUSE, game

START = 1_800_000_000 * SECOND
DEADLINE = START + 60 * SECOND
DEALING = Dealing("a seed")


def no_clock():
    pytest.fail("The wall clock was read.")


CONDITIONS = Conditions({"count": game}, Settings(), wall=no_clock, serving_since=START)


def seat(holder):
    return Seat(holder, holder.title(), is_player=True)


def create(limit=60, clock=None):
    terms = StoredTerms(2, {"limit": limit, "bet": 100}, stake=100, clock=clock)
    return Create("m", "count", terms, [seat("ada"), seat("bo")], DEALING)


def started(**terms):
    return handle(None, create(**terms), START, CONDITIONS).table


def say(holder, n=1, **more):
    return MakeMove(holder, {"type": "say", "n": n}, **more)


def kinds(changes):
    return [entry.kind for entry in changes.entries]


def test_the_same_dealing_and_time_start_the_same_match():
    first, second = (handle(None, create(), START, CONDITIONS) for _ in range(2))
    assert kinds(first) == ["start"]
    assert first.to_store() == second.to_store()


@pytest.mark.parametrize(
    ("terms", "command", "now", "steps"),
    [
        ({}, say("ada", key="k"), START + SECOND, ["move"]),
        ({}, say("ada", END), START + SECOND, ["move"]),
        ({}, Resign("bo"), START + SECOND, ["resign"]),
        ({}, Wake(), DEADLINE + 1, ["tick"]),
        ({"limit": None, "clock": 25}, Wake(), DEADLINE, ["timeout", "timeout"]),
    ],
)
def test_the_same_table_command_and_time_give_the_same_changes(terms, command, now, steps):
    table = started(**terms)
    before = table.row(table.save())
    first, second = (handle(table, command, now, CONDITIONS) for _ in range(2))
    assert (first.refusal, kinds(first)) == (None, steps)
    assert first.to_store() == second.to_store()
    assert table.row(table.save()) == before


@pytest.mark.parametrize("now", [DEADLINE - 1, DEADLINE])
def test_a_move_up_to_its_deadline_is_taken(now):
    changes = handle(started(), say("ada"), now, CONDITIONS)
    assert (changes.refusal, kinds(changes)) == (None, ["move"])
    seen = changes.outcome.view(0)
    assert (seen["said"], seen["timeouts"]) == ([1], 0)


def test_a_move_just_after_its_deadline_is_refused_and_the_timeout_is_kept():
    changes = handle(started(), say("ada"), DEADLINE + 1, CONDITIONS)
    assert (changes.outcome.code, kinds(changes)) == ("late", ["tick"])
    seen = changes.steps[0].view(0)
    assert (seen["said"], seen["timeouts"]) == ([], 1)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (say("cy"), "not_your_seat"),
        (say("bo"), "not_your_turn"),
        (say("ada", key=""), "bad_key"),
        (say("ada", seq=0), "stale"),
        (say("ada", REFUSE), "no_thanks"),
        (say("ada", CRASH), "rules_error"),
        (say("ada", BLIND), "rules_error"),
        (Resign("cy"), "not_your_seat"),
        (Leave("ada"), "already_started"),
        (Sit(seat("cy"), DEALING), "table_full"),
    ],
)
def test_a_refused_command_changes_nothing(command, code):
    table = started()
    before = table.row(table.save()), dict(table.seats)
    changes = handle(table, command, START + SECOND, CONDITIONS)
    assert changes.outcome.code == code
    assert (changes.steps, changes.entries) == ([], [])
    assert changes.latest is table
    assert (table.row(table.save()), table.seats) == before
    assert handle(table, say("ada"), START + SECOND, CONDITIONS).outcome.view(0)["said"] == [1]


def test_a_command_for_no_table_is_refused():
    changes = handle(None, Wake(), START, CONDITIONS)
    assert (changes.outcome.code, changes.latest, changes.steps) == ("no_such_match", None, [])
