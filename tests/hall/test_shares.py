"""What the meter does to tables: held moves, bots that play for nobody, and the allowance."""

import asyncio
import time
from datetime import timedelta

import pytest

from parlour import Game, Result, ask, ask_all, flow
from parlour.engine import LARGEST_VIEW
from parlour.games.escape import game as escape
from parlour.hall.dispatch.bots import MOST_UNATTENDED
from parlour.hall.errors import RulesFailed
from parlour.hall.features.clocks import TimeBank
from parlour.hall.features.leaving import Resign
from parlour.hall.features.upkeep import Wake
from parlour.hall.handling import handle
from parlour.hall.lobby import NewTable
from parlour.hall.meter.visits import Visit
from parlour.hall.time import to_datetime
from parlour.plugin import Document, House
from tests import sample_games
from tests.hall.helpers import (
    assert_sound,
    code_of,
    people,
    picture_at,
    say,
    stored,
    table_for,
    wait_until_stored,
)
from tests.sample_games import Say, Tally

HOME, SCHOOL = "192.0.2.1", "192.0.2.2"
deals = []


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "parlour.db")


def by(hall, address, name, work):
    """Does something as a request from this address would."""

    async def visit():
        return await work()

    return Visit(hall.meter.payer(address, name)).start(visit())


def hold_back(hall, address, name):
    """From now on the meter gives this player no turn."""
    hall.meter.payer(address, name).paid_at = time.perf_counter() + 1000
    hall.meter.wanted_by_a_player_at = hall.meter.rests_until = time.perf_counter() + 1000


@flow
async def chatter(tally):
    while True:
        await ask("say", 1, Say, options=lambda: [Say(1)])


@flow
async def roll_call(tally):
    await ask_all("here", range(tally.seats), Say, options=lambda seat: [Say(1)])
    return Result([])


async def provide(supply):
    deals.append(supply)


def game_of(name, play, seats, **more):
    return Game(
        name,
        seats=seats,
        setup=lambda deal: Tally(deal.seats),
        play=play,
        view=lambda *_: {},
        **more,
    )


CHATTER = game_of("chatter", chatter, 2)
CROWD = game_of("crowd", roll_call, (1, 40), provider=provide)


async def test_a_held_move_waits_but_holds_up_nobody_at_its_table(hall, monkeypatch):
    match_id, ada, bo = await table_for(hall, 2)
    other, cy = await table_for(hall)
    monkeypatch.setattr(hall.meter.turns, "wait", lambda *_: None)

    async def move_and_be_held():
        hold_back(hall, HOME, "ada")
        return say(hall, match_id, ada)

    held = await by(hall, HOME, "ada", move_and_be_held)
    await by(hall, SCHOOL, "cy", lambda: say(hall, other, cy))
    hold_back(hall, HOME, "ada")
    assert not held.done()
    assert (await by(hall, SCHOOL, "bo", lambda: say(hall, match_id, bo, 2))).view(0)["said"] == [
        1,
        2,
    ]
    assert held.done()


async def test_a_held_move_is_made_when_its_turn_comes_and_keeps_its_time(hall):
    match_id, ada = await table_for(hall, options={"limit": 0.3})

    async def move():
        hold_back(hall, HOME, "ada")
        hall.meter.rests_until = time.perf_counter() + 0.6
        with hall.queue.arrival(match_id):
            return await say(hall, match_id, ada)

    if (made := await code_of(by(hall, HOME, "ada", move))) != "late":  # On a very slow machine.
        assert made == "ok" and (await hall.look(match_id)).view(0)["said"] == [1]


async def test_bots_rest_while_nobody_is_there_and_go_on_when_someone_looks(open_hall):
    async with open_hall([CHATTER]) as hall:
        (ada,) = await people(hall, 1)
        match_id = (await hall.lobby.create(ada, NewTable("chatter", 2, bots=["random"]))).table.id
        await wait_until_stored(hall, match_id, lambda row: b"bots_rest" in row.terms)
        rested = await stored(hall, match_id)
        assert rested.seq == 1 + MOST_UNATTENDED
        assert rested.due_at - hall.time.now() > 86_400 * 10**6
    async with open_hall([CHATTER]) as hall:
        await hall.watch(match_id, lambda update: None)
        await wait_until_stored(hall, match_id, lambda row: row.seq > 3 * MOST_UNATTENDED)


async def test_a_tables_bots_are_charged_to_its_address_and_not_to_its_players_moves(open_hall):
    async with open_hall([CHATTER]) as hall:
        (ada,) = await people(hall, 1)
        asked = NewTable("chatter", 2, bots=["random"])
        match_id = (await by(hall, HOME, "ada", lambda: hall.lobby.create(ada, asked))).table.id
        own = hall.meter.payer(HOME, "ada")
        stored_until = own.stored_until
        await wait_until_stored(hall, match_id, lambda row: row.seq > 10)
        assert own.tables.address is own.address
        assert own.stored_until == stored_until and own.tables.stored_until > 0


async def test_a_crowds_timeouts_are_made_a_few_at_a_time_and_before_any_move(open_hall, clock):
    async with open_hall([CROWD], clock=clock) as hall:
        match_id, ada, *_ = await table_for(hall, 40, "crowd", clock=5)
        commits = []
        await hall.watch(match_id, lambda update: commits.append(hall.dispatcher.totals.commits))
        await clock.run(hall, 6)
        assert await code_of(say(hall, match_id, ada)) != "ok"
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")
        assert len(commits) == 40 and max(map(commits.count, commits)) <= 16
        await assert_sound(hall)


async def test_a_table_is_dealt_when_it_opens_and_when_it_fills_and_for_no_other_join(open_hall):
    async with open_hall([CROWD]) as hall:
        deals.clear()
        await table_for(hall, 10, "crowd")
        assert len(deals) == 2
        first, *rest = await people(hall, 10)
        match_id = (await hall.lobby.create(first, NewTable("crowd", 10))).table.id
        await asyncio.gather(*(hall.lobby.join(match_id, each, "a key") for each in rest))
        assert (await hall.look(match_id)).table.status == "playing"


async def test_a_flood_of_open_tables_hides_nobody_elses(hall):
    guests, made = await people(hall, 21), []
    for number, guest in enumerate(guests):
        address = SCHOOL if number == 10 else HOME
        opened = by(
            hall, address, guest.id, lambda x=guest: hall.lobby.create(x, NewTable("count", 2))
        )
        made.append((await opened).table.id)
        await hall.watch(made[-1], lambda update: None, guest.id)
    await hall.attendance.take()
    assert [each.id for each in await hall.listing.joinable(most=3)] == [
        made[n] for n in (0, 10, 20)
    ]


async def test_the_days_allowance_refuses_what_is_new_or_large_and_never_a_move(open_hall):
    async with open_hall(daily_storage_mb=1) as hall:
        match_id, ada = await table_for(hall)
        documents = House(hall, sample_games.game).documents

        def store(address, name, size):
            put = [Document("note/1", f"{address}/{name}/{size}", bytes(size))]
            return code_of(by(hall, address, name, lambda: documents.change(put)))

        assert await store(HOME, "ada", 250_000) == "ok"
        assert await store(HOME, "ada", 20_000) == "storage_full"
        assert await documents.get("note/1", f"{HOME}/ada/20000") is None
        outcomes = [await store(HOME, f"guest {number}", 200_000) for number in range(4)]
        assert outcomes == ["ok", "ok", "ok", "storage_full"]
        assert await store(SCHOOL, "bo", 200_000) == "ok"

        assert {await store(HOME, "ada", size) for size in range(4000, 4004)} == {"ok"}
        for work, outcome in (
            (lambda: hall.lobby.create(ada, NewTable("count", 1)), "storage_full"),
            (lambda: say(hall, match_id, ada, "x" * 5000), "storage_full"),
            (lambda: say(hall, match_id, ada), "ok"),
        ):
            assert await code_of(by(hall, HOME, "ada", work)) == outcome


async def test_a_plugins_documents_count_against_its_games_room(open_hall):
    async with open_hall([escape], sections={"escape": {"storage_mb": 1}}) as hall:
        change = House(hall, escape).documents.change
        first, second = (Document("note/1", key, bytes(600_000)) for key in "ab")
        for _ in range(2):
            await change([first])
        assert await code_of(change([second])) == "storage_full"
        await change([second], remove=[("note/1", "a")])


@flow
async def pick_one_of_many(tally):
    await ask("pick", 0, Say, options=lambda: [Say(0)])
    await ask("again", 0, Say, options=lambda: map(Say, range(10**9)))


async def test_a_view_or_a_list_of_moves_past_its_limit_is_a_bug_in_the_rules(open_hall, caplog):
    many = game_of("many", pick_one_of_many, 1)
    wide = Game(
        "wide",
        seats=1,
        setup=lambda deal: Tally(),
        play=sample_games.count,
        view=lambda tally, seat: "x" * LARGEST_VIEW * len(tally.said),
    )
    async with open_hall([many, wide]) as hall:
        match_id, ada = await table_for(hall, 1, "wide")
        assert await code_of(say(hall, match_id, ada)) == "rules_error"
        assert "`view` gives 4,194,306 bytes of JSON" in caplog.text
        match_id, ada = await table_for(hall, 1, "many")
        with pytest.raises(RulesFailed):
            picture_at(await say(hall, match_id, ada, 0), 0)
        assert "more than 10,000 moves are listed" in caplog.text


async def test_a_resting_tables_clock_stands_still(open_hall, clock):
    async with open_hall([CHATTER], clock=clock) as hall:
        (ada,) = await people(hall, 1)
        asked = NewTable("chatter", 2, bots=["random"], clock=3)
        match_id = (await hall.lobby.create(ada, asked)).table.id
        await wait_until_stored(hall, match_id, lambda row: b"bots_rest" in row.terms)
        await clock.run(hall, 10)
        table = (await hall.queue.ask(match_id, Wake())).table
        assert table.seq == 1 + MOST_UNATTENDED
        (_, bots_clock) = (x["clock"] for x in picture_at(await hall.look(match_id), 0)["players"])
        assert bots_clock["missed"] == 0
        assert bots_clock["deadline"] == to_datetime(clock()) + timedelta(seconds=3)


async def test_endless_timeouts_are_not_all_made_for_one_command(open_hall, clock):
    async with open_hall([CHATTER], clock=clock, serving=False) as hall:
        (ada,) = await people(hall, 1)
        asked = NewTable("chatter", 2, bots=["random"], time_bank=TimeBank(1))
        table = (await hall.lobby.create(ada, asked)).table
        later = table.active_at + 5 * 10**6
        changes = handle(table, Resign(ada.id), later, hall.dispatcher.conditions())
        assert changes.refusal.code == "busy" and len(changes.steps) == 252


async def test_one_player_cannot_use_up_their_classs_allowance(open_hall):
    async with open_hall(daily_storage_mb=1) as hall:
        greedy, classmate = (hall.meter.payer(SCHOOL, name) for name in ("greedy", "classmate"))
        for _ in range(600):
            hall.allowance.spend(greedy, 3000)
        assert hall.allowance.has_room(classmate)
        refusal = hall.allowance.refusal(greedy, 5000)
        assert "One player can add 0.25 MB" in refusal.detail and refusal.retry_after
        assert "this alone is more" in hall.allowance.refusal(classmate, 300_000).detail
