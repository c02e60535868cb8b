"""Seats that come and go with their chips."""

from functools import partial

import pytest

from parlour import Record, Result, flow, until
from parlour.hall.accounts import economy
from parlour.hall.audit import audit_hall
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.lobby import NewTable
from parlour.hall.table import payouts
from parlour.store.database import Sql
from tests.hall.helpers import (
    assert_sound,
    chips_of,
    code_of,
    people,
    picture_at,
    replay,
    stored,
    table_for,
)
from tests.table_games import cash, cash_game

lavish = cash_game("lavish", zero_sum=False)
patient = cash_game("patient", leave=lambda table, seat: None)


@pytest.fixture
def open_hall(open_hall):
    return partial(open_hall, [cash, lavish, patient])


def act(hall, match_id, player, type, key=None, **fields):
    return hall.move(match_id, player.id, {"type": type, **fields}, key)


async def test_people_join_with_the_stake_and_leave_with_their_stack(hall):
    match_id, ada, bo = await table_for(hall, 2, "cash")
    cy, di = await people(hall, 2)
    await hall.lobby.join(match_id, cy)
    assert await code_of(hall.lobby.join(match_id, di)) == "table_full"
    await act(hall, match_id, ada, "rebuy")
    await act(hall, match_id, ada, "give", to=2, chips=150)
    await hall.ask(match_id, Leave(cy.id))
    picture = picture_at(await hall.ask(match_id, Leave(cy.id)), 0)
    assert (picture["seats"], picture["free_seats"], picture["view"]["seats"]) == (2, 1, (0, 1))
    assert picture["former"] == [{"seat": 2, "name": "Player 0 2", "chips": 250}]
    assert [await chips_of(hall, each) for each in (ada, bo, cy)] == [800, 900, 1150]
    await assert_sound(hall)

    assert (await hall.lobby.join(match_id, cy)).table.seat_of(cy.id) == 3
    await hall.ask(match_id, Resign(cy.id))
    (played,) = (await economy.history(hall, cy, None, 10)).matches
    assert (played.outcome, played.stake, played.payout) == ("cashed_out", 200, 350)
    await hall.ask(match_id, Leave(ada.id))
    last = await hall.ask(match_id, Leave(bo.id))
    assert last.table.status == "done"
    assert [await chips_of(hall, each) for each in (ada, bo, cy)] == [850, 1000, 1150]
    then = await replay(hall, last, 2)
    assert [each["seat"] for each in then.picture["players"]] == [0, 1, 2]


async def test_a_move_that_cashed_out_is_answered_again_and_pays_once(hall):
    match_id, ada, _ = await table_for(hall, 2, "cash")
    assert [await code_of(act(hall, match_id, ada, "quit", "k")) for _ in "12"] == ["ok", "ok"]
    assert await chips_of(hall, ada) == 1000


@pytest.mark.parametrize(
    ("game", "code", "chips"), [("cash", "rules_error", 900), ("lavish", "ok", 1101)]
)
async def test_only_the_house_can_cover_more_than_is_in_play(hall, game, code, chips):
    match_id, ada, _ = await table_for(hall, 2, game)
    assert await code_of(act(hall, match_id, ada, "quit", extra=101)) == code
    assert await chips_of(hall, ada) == chips


@pytest.mark.parametrize(("has_rules", "chips"), [(True, [920, 1000]), (False, [960, 960])])
async def test_a_void_returns_the_stacks_or_without_rules_shares_by_stakes(
    hall, open_hall, has_rules, chips
):
    match_id, ada, bo, cy = await table_for(hall, 3, "cash")
    await act(hall, match_id, ada, "give", to=2, chips=80)
    await hall.ask(match_id, Leave(cy.id))
    async with open_hall.func([hall.games["cash"]] * has_rules, serving=False) as beside:
        await beside.void(match_id)
    assert [await chips_of(hall, each) for each in (ada, bo, cy)] == [*chips, 1080]


async def test_someone_without_the_stake_cannot_join(hall):
    match_id, *_ = await table_for(hall, 2, "cash")
    (poor,) = await people(hall, 1)
    await economy.grant(hall, poor, -950)
    assert await code_of(hall.lobby.join(match_id, poor)) == "not_enough_chips"


async def test_bots_sit_at_a_practice_table_where_no_chips_move(hall):
    (ada,) = await people(hall, 1)
    assert await code_of(hall.lobby.create(ada, NewTable("cash", bots=["random"]))) == "bad_bots"
    made = await hall.lobby.create(ada, NewTable("cash", bots=["random"], practice=True))
    await hall.lobby.add_bot(made.table.id, ada.id, "random")
    seen = (await act(hall, made.table.id, ada, "rebuy")).view(0)
    assert (seen["stacks"], await chips_of(hall, ada)) == ({0: 200, 1: 100, 2: 100}, 1000)
    assert (await hall.ask(made.table.id, Leave(ada.id))).table.status == "done"
    assert await chips_of(hall, ada) == 1000


async def test_a_table_does_not_grow_as_people_come_and_go(hall, monkeypatch):
    monkeypatch.setattr(payouts, "_MOST_FORMER", 12)
    match_id, _, bo = await table_for(hall, 2, "cash")
    sizes = []
    for _ in range(40):
        await hall.ask(match_id, Leave(bo.id))
        await hall.lobby.join(match_id, bo)
        row = await stored(hall, match_id)
        sizes.append(len(row.save) + len(row.terms))
    assert len(set(sizes[25:])) == 1


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM cash_outs",
        "UPDATE cash_outs SET payout = 101",
        "UPDATE cash_outs SET stake = 101, payout = 101",
    ],
)
async def test_an_audit_checks_cash_outs(open_hall, damage):
    def spoil():
        yield Sql(damage)

    async with open_hall() as hall:
        match_id, ada, _ = await table_for(hall, 2, "cash")
        await hall.ask(match_id, Leave(ada.id))
        await hall.database.write(spoil())
        assert "other than it cashed out" in " ".join((await audit_hall(hall)).faults)


@flow
async def until_three(table):
    await until("full", lambda: len(table.seats_in_play) == 3)
    return Result(payouts=dict.fromkeys(range(3), 100))


@pytest.mark.parametrize(("raised", "stake"), [(0, 100), (100, 100), (130, 130)])
def test_a_joiner_puts_in_the_stake_once(raised, stake):
    game = cash_game(play=until_three, join=lambda table, seat: table.raise_stake(seat, raised))
    match = game.load(game.start()[0].save())
    assert match.join(match.now)[0].stakes == {0: 100, 1: 100, 2: stake}


def test_in_a_record_of_format_1_a_joiner_still_stakes_nothing():
    now = cash.start()[0].now
    record = Record(game="cash", version=1, seats=2, options=None, house=None, seed="", started=now)
    ((match, _),) = record.replay(cash)
    assert match.join(now)[0].stakes == {0: 100, 1: 100}


async def test_the_rules_hear_once_of_a_seat_that_they_let_go_later(open_hall):
    async with open_hall() as hall:
        match_id, ada, _ = await table_for(hall, 2, "patient")
        for _ in "12":
            assert (await hall.ask(match_id, Leave(ada.id))).table.seq == 2
        assert await code_of(hall.lobby.join(match_id, ada)) == "leaving"
        await act(hall, match_id, ada, "quit")
        assert await chips_of(hall, ada) == 1000


async def test_the_maker_who_was_last_to_leave_may_say_so_again(hall):
    match_id, ada, bo = await table_for(hall, 2, "cash")
    for player in (bo, ada, ada):
        update = await hall.ask(match_id, Leave(player.id))
    assert (update.table.status, await chips_of(hall, ada)) == ("done", 1000)
