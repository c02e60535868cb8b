"""What `check` finds that only a real table would show: cheats, crowds, bots, chat and leavers."""

from typing import Annotated, NamedTuple

import pytest
from msgspec import Meta, Struct

from parlour import Anytime, Event, Game, Move, Result, State, ask, ask_any, between, flow
from parlour.bots import Search
from parlour.kit.checking import examining
from parlour.kit.checking.referee import Referee
from parlour.kit.locking.lockfile import read_lock
from parlour.kit.testing.setups import Wishes
from parlour.testing import Fault, check, start
from tests import group_games
from tests.group_games import market_game, tug_of_war


@pytest.fixture(autouse=True)
def in_one_process(monkeypatch):
    """Other processes are slow to start, and have tests of their own."""
    monkeypatch.setenv("_PARLOUR_REPLAYING", "1")


class Table(State):
    held: object = None
    turns: int = 0


class Take(Move):
    count: Annotated[int, Meta(le=1000)]


class Say(Move):
    text: str


class Shown(Event):
    held: object


FEW = Take(1), Take(2)


def game_of(kinds=Take, turns=2, timeout=None, options=FEW, check=None, **more):
    @flow
    async def play(table):
        while table.turns < turns:
            await ask("go", 0, kinds, options=options, check=check, timeout=timeout)
            table.turns += 1
        return Result([0])

    usual = {"seats": 1, "setup": lambda deal: Table(), "view": lambda table, seat: {}}
    return Game("g", play=play, types=[Take, Say], **usual | more)


def fault_in(game, matches=2, **arguments):
    with pytest.raises(Fault) as caught:
        check(game, matches=matches, **arguments)
    return caught.value


def notes_on(game, **arguments):
    return " ".join(check(game, matches=3, **arguments).notes)


def is_short(move):
    return not isinstance(move, Say) or len(move.text) < 80


def test_a_check_for_one_type_must_not_let_another_through():
    fault = fault_in(game_of(Take | Say, check=is_short))
    assert fault.kind == "unjudged"
    assert '"count":1000' in fault.message and "check={" in fault.detail
    assert fault.script.steps[-1].move == {"type": "take", "count": 1000}


def test_nor_must_that_of_an_any_time_move():
    loose = Anytime(Take, lambda *_: None, options=lambda *_: [Take(1)], check=lambda *_: True)
    game = game_of(Say, options=[Say("a")], anytime=[loose])
    assert fault_in(game, steps=20).kind == "unjudged"


@pytest.mark.parametrize(
    "terms",
    [
        {"check": {Say: is_short}},
        {"check": lambda move: isinstance(move, Say) or move.count > 0},
        {"check": is_short, "options": [Take(between(1, 2))]},
        {"check": is_short, "options": [Say("pass")]},
    ],
)
@pytest.mark.slow
def test_a_type_that_is_judged_bounded_or_free_text_is_no_fault(terms):
    assert check(game_of(Take | Say, **terms), matches=2).finished == 2


@pytest.mark.parametrize(
    "trouble",
    [
        {"setup": lambda deal: Table(deal.rng.sample(range(99), deal.seats))},
        {"setup": lambda deal: Table(1 / (deal.seats - 4))},
        {"view": lambda table, seat: ["red", "green", "blue"][(seat or 0) // 30]},
    ],
)
@pytest.mark.slow
def test_it_tries_the_most_seats_and_some_between(trouble):
    game = game_of(seats=(3, 100), **trouble)
    assert fault_in(game, matches=1).script.setup.seats > 3
    assert check(game, matches=1, seats=3).finished


def test_a_large_table_that_gets_stuck_is_found():
    @flow
    async def play(table):
        await ask("go", 0, Take, options=[Take(1)] * (table.held < 50))

    dealing = {"setup": lambda deal: Table(deal.seats), "view": lambda *_: {}}
    assert fault_in(Game("g", seats=(1, 50), play=play, **dealing)).kind == "stuck"


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({"bots": {"own": lambda turn: 1 / 0}}, "ZeroDivisionError"),
        ({"bots": {"own": lambda turn: Take(3)}}, "Take(count=3), which is refused"),
        ({"bots": {"own": lambda turn: None}}, "None, which is refused"),
        ({"bots": {"own": lambda turn: turn.imagine()}}, "no `resample`"),
    ],
)
@pytest.mark.slow
def test_a_games_own_bots_must_work(terms, said):
    fault = fault_in(game_of(turns=6, **terms))
    assert fault.kind == "bot"
    assert "'own'" in fault.message and said in fault.message


def test_so_must_the_estimate_by_which_its_searches_go():
    fault = fault_in(game_of(bots={"own": Search()}, evaluate=lambda table, seat: [][seat]))
    assert fault.kind == "exception" and "IndexError" in fault.message


class Hex(NamedTuple):
    q: int
    r: int


def edges():
    around = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
    for centre in (Hex(q, r) for q in range(-2, 3) for r in range(-2, 3)):
        near = [Hex(centre.q + q, centre.r + r) for q, r in around]
        corners = [frozenset({centre, near[at], near[at - 1]}) for at in range(6)]
        yield from (frozenset({corners[at], corners[at - 1]}) for at in range(6))


@pytest.mark.parametrize(
    "hold", [dict.fromkeys, set, frozenset, lambda each: {(1, edge) for edge in each}]
)
def test_sets_within_sets_are_saved_in_one_order(hold):
    game = game_of(turns=1, setup=lambda deal: Table(hold(edges())))
    match, _ = game.start(seed=1)
    assert game.load(match.save()).save() == match.save()


class Spot(Struct, frozen=True):
    x: int


@pytest.mark.parametrize("key", [(0, 0), Hex(0, 0), frozenset({1}), Spot(1)])
def test_keys_that_json_cannot_have_are_named_with_their_field(key):
    game = game_of(view=lambda table, seat: {"ok": (1, 2), "map": [{"tiles": {key: "wood"}}]})
    message = fault_in(game).message
    assert (
        f"`view.map[0].tiles` is a dict whose keys are of the type {type(key).__name__}" in message
    )


def test_so_are_those_of_an_event():
    @flow
    async def play(table):
        await ask("go", 0, Take, options=[Take(1)])
        table.emit(Shown({(0, 0): 1}))

    match = start(Game("g", seats=1, setup=lambda _: Table(), play=play, view=lambda *_: {}))
    with pytest.raises(Fault, match=r"`Shown\.held` is a dict whose keys"):
        match.play(0, Take(1))


def with_a_spy(chat):
    def resample(table, seat, rng):
        if table.held != seat:
            table.held = rng.choice([other for other in range(4) if other != seat])

    return game_of(seats=4, setup=lambda deal: Table(1), resample=resample, chat=chat)


@pytest.mark.parametrize(
    ("chat", "said"),
    [
        (lambda table, seat: {"spies": None} if seat == table.held else {}, "hears seat"),
        (lambda table, seat: {f"all but {table.held}": []}, "may talk"),
    ],
)
def test_chat_channels_must_not_tell_a_secret(chat, said):
    fault = fault_in(with_a_spy(chat))
    assert fault.kind == "leak" and said in fault.message


def test_a_channel_that_only_its_knowers_hear_is_no_leak():
    game = with_a_spy(lambda table, seat: {"own": []} if seat == table.held else {})
    assert check(game, matches=2).finished == 2


FREE_TEXT = {"kinds": Say, "options": None, "seats": 3}


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({}, "has no move to make"),
        ({"leave": lambda *_: None}, "has no move to make"),
        ({"away": lambda *_: None}, "everyone waits"),
    ],
)
def test_it_says_when_a_leaver_would_hold_everyone_up(terms, said):
    assert said in notes_on(game_of(**FREE_TEXT | terms))


@pytest.mark.parametrize(
    "terms",
    [
        {"timeout": 30},
        {"options": [Say("pass")], "check": is_short},
        {"seats": 2},
        {"leave": lambda *_: Result()},
    ],
)
@pytest.mark.slow
def test_it_is_silent_where_the_match_would_go_on_or_end_fairly(terms):
    assert "the player who is asked" not in notes_on(game_of(**FREE_TEXT | terms))


def test_it_suggests_ongoing_for_a_loop_round_ask_any():
    assert "`ongoing=True`" in notes_on(market_game(ongoing=False), steps=1)


def test_it_does_not_suggest_it_for_a_single_race():
    @flow
    async def play(table):
        for _ in range(2):
            seat, _ = await ask_any("buzz", range(2), Take, options=[Take(1)])
            await ask("answer", seat, Take, options=[Take(1)])

    game = Game("g", seats=2, setup=lambda _: Table(), play=play, view=lambda *_: {})
    assert "ongoing" not in notes_on(game)


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [None, 60])
def test_matches_with_ongoing_waits_and_amounts_come_to_their_end(seconds):
    report = check(market_game(seconds), matches=2, steps=90)
    assert report.finished == 2
    assert "ongoing" not in str(report)


def test_it_makes_up_drawings():
    assert check(group_games.drawing, matches=2).finished == 2


def test_a_sound_game_of_teams_passes_and_a_test_may_choose_their_sizes():
    assert "team" not in notes_on(group_games.tug)
    match = start(group_games.tug, teams={"Red": 2, "Blue": 3})
    assert match.teams == {"Red": [0, 2], "Blue": [1, 3, 4]}
    match.resign(1)
    assert match.result.winners == [0, 2]


def by_parity(rope, team):
    """The smaller team wins, and is taken to have every other seat."""
    team = min(rope.teams, key=lambda name: len(rope.teams[name]))
    seats = range(sum(map(len, rope.teams.values())))
    return Result([seat for seat in seats if seat % 2 == (team == "Blue")])


def test_rules_that_take_teams_to_be_even_are_found_out():
    fault = fault_in(tug_of_war(by_parity), matches=1)
    assert fault.kind == "team"
    assert "teams={'Red': " in fault.script.as_python("game")


@pytest.mark.parametrize(
    "terms",
    [
        {"result": lambda rope, team: Result(rope.teams[team][:1])},
        {"result": lambda rope, team: Result(places={0: 1, 1: 2, 2: 3, 3: 4})},
        {"resign": lambda rope, seat: Result([(seat + 1) % 2])},
    ],
)
@pytest.mark.slow
def test_it_notes_a_result_that_splits_a_team(terms):
    assert "splits a team" in notes_on(tug_of_war(**terms), seats=4)


def test_a_partner_who_is_left_out_must_not_lose_their_stake():
    def to_the_anchor(rope, team):
        return Result(rope.teams[team][:1], payouts={rope.teams[team][0]: 40})

    fault = fault_in(tug_of_war(to_the_anchor, stake=lambda options: 10), seats=4)
    assert fault.kind == "team" and "paid nothing" in fault.message


def test_a_lock_reaches_a_late_wait_with_little_probing(tmp_path, monkeypatch):
    @flow
    async def play(table):
        for _ in range(150):
            await ask("early", 0, Take, options=[Take(1)])
        await ask("late", 0, Take, options=[Take(1)])

    probed, probe = [], Referee.step
    monkeypatch.setattr(Referee, "step", lambda *a, **k: probed.append(1) or probe(*a, **k))
    game = Game("g", seats=1, setup=lambda _: Table(), play=play, view=lambda *_: {})
    assert not examining.lock_rules(game, Wishes(), tmp_path / "g.lock").faults
    assert [each.at for each in read_lock(tmp_path / "g.lock").samples] == [
        "play: early",
        "play: late",
    ]
    assert len(probed) < 150
