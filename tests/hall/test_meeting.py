"""Quick matches, the tables on offer, rematches and ratings."""

import asyncio
from collections import Counter
from functools import partial

import pytest
from msgspec.structs import replace

from parlour.hall.accounts import economy, standings
from parlour.hall.audit import audit_hall
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.features.moves import MakeBotMove
from parlour.hall.features.ratings import standings_to_rate
from parlour.hall.handling import handle
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.hall.table.viewer import Viewer
from parlour.store.database import Sql
from tests.hall.helpers import assert_sound, people, picture_at, table_for, wait_until_stored
from tests.table_games import cash, notes

only_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)
only_postgres = pytest.mark.parametrize("db", ["postgres"], indirect=True)


@pytest.fixture
def open_hall(open_hall):
    return partial(open_hall, [notes, cash])


async def quick(hall, player, game="notes", **asked):
    return (await hall.pairing.seat(player, QuickMatch(game, **asked))).table.id


def win(hall, match_id, player):
    return hall.move(match_id, player.id, {"type": "write", "word": "win"})


@only_postgres
async def test_twenty_who_ask_at_once_over_two_nodes_make_ten_matches(hall, open_hall):
    async with open_hall() as other:
        crowd = await people(hall, 20)
        ids = await asyncio.gather(*(quick((hall, other)[n % 2], x) for n, x in enumerate(crowd)))
    assert list(Counter(ids).values()) == [2] * 10
    assert {(await hall.look(each)).table.status for each in ids} == {"playing"}


async def test_people_are_paired_only_for_the_same_and_asking_again_changes_nothing(hall):
    ada, bo, cy, di = await people(hall, 4)
    first = await quick(hall, ada, key="k")
    assert await quick(hall, ada) == first
    assert first not in (await quick(hall, bo, seats=3), await quick(hall, cy, options={"bet": 5}))
    assert await quick(hall, di, options={"bet": 0}) == first == await quick(hall, ada, key="k")
    assert await quick(hall, ada, key="next") != first


async def test_a_quick_match_takes_a_free_seat_at_a_listed_table_or_a_cash_game(hall):
    ada, bo, cy = await people(hall, 3)
    await hall.lobby.create(ada, NewTable("notes", 2, private=True))
    listed = (await hall.lobby.create(ada, NewTable("notes", 2))).table.id
    in_play, *_ = await table_for(hall, 2, "cash")
    assert (await quick(hall, bo), await quick(hall, cy, "cash")) == (listed, in_play)


@only_sqlite
async def test_a_table_is_offered_only_while_someone_is_at_it(open_hall, clock):
    async with open_hall(clock=clock) as hall:

        async def offered_after(seconds):
            await clock.run(hall, seconds)
            await hall.attendance.take()
            return [table.id for table in await hall.listing.joinable()]

        ada, bo = await people(hall, 2)
        match_id = await quick(hall, ada)
        assert (await offered_after(40), await offered_after(10)) == ([match_id], [])
        watch, now = await hall.watch(match_id, lambda _: None, ada.id)
        assert await offered_after(1) == await offered_after(60) == [match_id]
        watch.close()
        assert await offered_after(1) == []
        other = await quick(hall, bo)
        hall.attendance.note_read(now.table, Viewer.of(now.table, ada.id))
        assert await offered_after(1) == [match_id, other]


async def test_a_rematch_moves_everyone_up_a_seat_whoever_asks(hall):
    match_id, *players = await table_for(hall, 3, "notes")
    await win(hall, match_id, players[0])
    asked = (await hall.rooms.rematch(match_id, players[2])).table
    assert [place.name for place in asked.terms.places.values()] == [f"Player {n}" for n in "120"]
    assert (await hall.look(match_id)).table.terms.offer.by_name == "Player 2"
    for player in players[:2]:
        table = (await hall.rooms.rematch(match_id, player)).table
    assert [table.seat_of(player.id) for player in players] == [2, 0, 1]


@pytest.mark.parametrize("fills", [True, False])
async def test_an_offer_goes_when_its_table_closes_or_fills(hall, fills):
    match_id, ada, _ = await table_for(hall, 2, "notes")
    await win(hall, match_id, ada)
    new_id = (await hall.rooms.rematch(match_id, ada)).table.id
    assert picture_at(await hall.look(match_id), 1)["rematch"] == new_id
    await (
        hall.lobby.add_bot(new_id, ada.id, "random") if fills else hall.ask(new_id, Leave(ada.id))
    )
    await wait_until_stored(hall, match_id, lambda row: b'"playing":[' in row.terms)
    old = await hall.look(match_id)
    assert ("rematch" in picture_at(old, 0), "rematch" in picture_at(old, 1)) == (fills, False)


async def test_whoever_resigned_shares_no_win(hall):
    match_id, ada, bo, cy = await table_for(hall, 3, "notes")
    await hall.ask(match_id, Resign(cy.id))
    await hall.ask(match_id, Resign(bo.id))
    assert picture_at(await hall.ask(match_id, Resign(ada.id)), 0)["result"].winners == []


async def members(hall, count):
    return [replace(player, login=player.id) for player in await people(hall, count)]


async def seated(hall, players):
    match_id = (await hall.lobby.create(players[0], NewTable("notes", len(players)))).table.id
    for player in players[1:]:
        await hall.lobby.join(match_id, player)
    for player in players:  # Only those who have moved are rated.
        await hall.move(match_id, player.id, {"type": "write", "word": "pass"})
    return match_id


async def test_a_match_between_members_changes_their_ratings_as_it_ends(hall):
    ada, bo = await members(hall, 2)
    shown = picture_at(await win(hall, await seated(hall, [ada, bo]), ada), None)["players"]
    assert [(x["rating"], x["rating_change"]) for x in shown] == [(1048, 48), (952, -48)]
    board = await standings.leaderboard(hall, "notes", bo, 1)
    assert ([x.rating for x in board.leaders], board.you.rank) == ([1048], 2)
    assert (await economy.history(hall, bo, None, 5)).matches[0].rating_change == -48
    again = await hall.look(await seated(hall, [bo, ada]))
    assert [x["rating"] for x in picture_at(again, None)["players"]] == [952, 1048]


async def test_places_follow_the_winner_the_scores_and_then_whoever_resigned(hall):
    players = await members(hall, 4)
    match_id = await seated(hall, players)
    await hall.ask(match_id, Resign(players[1].id))
    await win(hall, match_id, players[0])
    ratings = [(await standings.own_ratings(hall, each))[0].rating for each in players]
    assert ratings[0] > ratings[2] > ratings[3] > ratings[1]


async def test_a_guest_or_a_void_makes_a_match_unrated(hall):
    (ada, bo), (guest,) = await members(hall, 2), await people(hall, 1)
    await win(hall, await seated(hall, [ada, guest]), ada)
    await hall.void(await seated(hall, [ada, bo]))
    assert await standings.own_ratings(hall, ada) == []


async def test_matches_that_end_together_each_count(hall):
    ada, bo = await members(hall, 2)
    ids = [await seated(hall, [ada, bo]) for _ in range(6)]
    await asyncio.gather(*(win(hall, each, ada) for each in ids))
    assert (await standings.own_ratings(hall, bo))[0].matches == 6


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE ratings SET rating = 5000", "is not what their matches made it"),
        ("UPDATE rating_changes SET rating = rating + 1", "do not follow from those before"),
        ("DELETE FROM rating_changes", "rated by something other than its result"),
    ],
)
async def test_an_audit_checks_ratings(open_hall, damage, fault):
    def spoil():
        yield Sql(damage)

    async with open_hall() as hall:
        ada, bo = await members(hall, 2)
        await win(hall, await seated(hall, [ada, bo]), ada)
        await assert_sound(hall)
        await hall.database.write(spoil())
        assert fault in " ".join((await audit_hall(hall)).faults)


@only_sqlite
async def test_nobody_is_seated_at_a_cash_table_whose_players_have_gone(open_hall, clock):
    async with open_hall(clock=clock) as hall:
        deserted, *_ = await table_for(hall, 2, "cash")
        await clock.run(hall, 50)
        assert await quick(hall, (await people(hall, 1))[0], "cash") != deserted


async def test_a_stand_ins_win_earns_no_rating(hall):
    ada, bo = await members(hall, 2)
    table = (await hall.look(await seated(hall, [ada, bo]))).table
    away = replace(table, seats={**table.seats, 0: replace(table.seats[0], bot="search")})
    winning = MakeBotMove(0, {"type": "write", "word": "win"}, table.seq)
    ended = handle(away, winning, hall.time.now(), hall.dispatcher.conditions()).table
    places = {player: each.place for player, each in standings_to_rate(ended).items()}
    assert (ended.result.winners, places) == ([0], {bo.id: 1, ada.id: 2})
