"""Ways in which authors naturally write rules: each works, or is refused by name."""

import enum
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pytest
from msgspec import Struct

from parlour import (
    Anytime,
    FlowError,
    Game,
    IllegalMove,
    IncompatibleSave,
    Move,
    Result,
    State,
    ask,
    ask_all,
    flow,
    pay_out,
    require,
)
from parlour.engine.saving.values.catalog import shape_of_type
from parlour.engine.saving.values.shape import Misfit, Walk

NOW = datetime(2030, 1, 1, tzinfo=UTC)


class Token(Struct, frozen=True, eq=False):
    pass


class Table(State):
    notes: list[str] = []
    tokens: list[Token] = []


class Bid(Move):
    n: int


class Take(Move):
    cards: list[int]


class Leave(Move):
    pass


def game_of(play, **more):
    return Game("g", seats=2, setup=lambda _: Table(), play=play, view=lambda t, _: t.notes, **more)


def after(play, *moves, **more):
    game = game_of(play, **more)
    match, _ = game.start(now=NOW)
    for seat, move in moves:
        match, _ = game.load(match.save()).apply(seat, move, NOW)
    return match


def test_a_lambdas_default_is_not_taken_for_the_seat():
    @flow
    async def play(table):
        for banned in range(2):
            await ask_all("bid", [0, 1], Bid, check=lambda bid, banned=banned: bid.n != banned)

    with pytest.raises(IllegalMove):
        after(play, (1, Bid(0)))


def test_nobody_is_refused_for_anothers_secret_answer():
    @flow
    async def play(table):
        bids = await ask_all("bid", [0, 1], Bid)
        require(bids[0].n < 9, "too_high", f"{bids[0].n} is too high.")

    with pytest.raises(FlowError, match="judge each answer in `check`"):
        after(play, (0, Bid(99)), (1, Bid(1)))


LISTED = []


@flow
async def listing(table):
    await ask("take", 0, Take, options=lambda: LISTED[-1])


def test_a_listed_move_is_accepted_though_it_holds_a_tuple():
    LISTED.append([Take((1, 2))])
    assert after(listing, (0, {"type": "take", "cards": [1, 2]})).result == Result()


@pytest.mark.parametrize("listed", [None, [0, 1], [Bid(1)], [Take("x")]])
def test_a_faulty_list_is_not_the_players_fault(listed):
    LISTED.append(listed)
    with pytest.raises(FlowError, match="`options`"):
        after(listing, (0, Take([1])))


def is_small(bid):
    return bid.n < 5


class Attack(Struct, frozen=True):
    @flow
    async def resolve(self, table, judge):
        await ask("bid", 0, Bid, check=judge)


class Heal(Struct, frozen=True):
    @flow
    async def resolve(self, table, judge):
        kinds = Bid | Leave if judge else Leave
        await ask("bid", 0, kinds)


def test_methods_functions_unions_and_our_own_results_cross_a_wait():
    @flow
    async def play(table):
        table.tokens.append(token := Token())
        paid, result = pay_out(10, 2, 0), Result([1])
        for card in (Attack(), Heal()):
            await card.resolve(table, is_small)
        table.notes.append(f"{paid.payout} {token in table.tokens}")
        return result

    with pytest.raises(IllegalMove):
        after(play, (0, Bid(7)))
    match = after(play, (0, Bid(1)), (0, Leave()))
    assert (match.view(0), match.result) == (["20 True"], Result([1]))


def test_a_flow_that_is_never_awaited_says_so():
    @flow
    async def play(table):
        [listing][0](table)

    with pytest.warns(RuntimeWarning, match="listing was called but never awaited"):
        after(play)


def test_a_seat_that_has_left_is_not_waited_for():
    @flow
    async def play(table):
        bids = await ask_all("bid", [0, 1], Bid)
        return Result([*bids])

    leaving = Anytime(Leave, lambda table, seat, _: table.unseat(seat))
    assert after(play, (0, Bid(1)), (1, Leave()), anytime=[leaving]).result == Result([0])


@flow
async def inner(table, bids):
    await ask("bid", 0, Bid)
    table.notes.append(repr(bids))


def test_an_alias_keeps_its_type_when_its_first_holder_is_no_longer_read():
    @flow
    async def play(table):
        bids = {0: 5}
        await inner(table, bids)
        table.notes.append(repr(bids))

    save = after(play).save()

    @flow
    async def play(table):
        await inner(table, {})

    assert game_of(play).load(save).apply(0, Bid(1), NOW)[0].view(0) == ["{0: 5}"]


def test_a_loop_never_takes_its_namesakes_place():
    @flow
    async def play(table):
        for _ in range(10):
            for _ in range(2):
                await ask("bid", 0, Bid)

    save = after(play).save()

    @flow
    async def play(table):
        for _ in range(2):
            await ask("bid", 0, Bid)

    with pytest.raises(IncompatibleSave, match="nested loops"):
        game_of(play).load(save)


def retyped(value, old, new):
    return shape_of_type(new).load(shape_of_type(old).dump(value, (), Walk(None)), Walk(None))


@pytest.mark.parametrize(
    ("value", "old", "new"),
    [(300, int, timedelta), (timedelta(1), timedelta, int), (b"a", bytes, str)],
)
def test_a_retyped_field_is_refused(value, old, new):
    with pytest.raises(Misfit):
        retyped(value, old, new)


def test_reordered_fields_and_flags_keep_their_meaning():
    class Old(NamedTuple):
        row: int
        column: int

    class New(NamedTuple):
        column: int
        row: int

    assert retyped(Old(row=1, column=2), Old, New) == New(row=1, column=2)
    old, new = enum.Flag("Colour", "RED GREEN"), enum.Flag("Colour", "BLUE RED GREEN")
    assert retyped(old.RED, old, new) is new.RED
