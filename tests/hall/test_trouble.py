"""One match's trouble, beside others that have none."""

import asyncio

import pytest

from parlour.hall.errors import RulesFailed
from parlour.hall.features.leaving import Resign
from parlour.hall.features.upkeep import Wake
from parlour.hall.lobby import NewTable
from parlour.hall.time import SECOND
from parlour.store.database import Sql
from tests import sample_games, troubled_game
from tests.hall.helpers import (
    assert_sound,
    chips_of,
    code_of,
    edited,
    next_of,
    people,
    picture_at,
    say,
    stored,
    table_for,
    view_of,
    wait_until_stored,
    watching,
)

GAMES = (troubled_game.game, sample_games.game)
only_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)
only_postgres = pytest.mark.parametrize("db", ["postgres"], indirect=True)


def go(hall, match_id, player):
    return hall.move(match_id, player.id, {"type": "go"})


def troubled(hall, bug, **options):
    return table_for(hall, game="troubled", options={"bug": bug, **options})


async def test_a_timeout_that_cannot_be_paid_for_forfeits_the_match(open_hall, caplog):
    async with open_hall(GAMES, starting_chips=700) as hall:
        # The very first ante is too much, since a late tick takes several timeouts as one step.
        match_id, ada = await troubled(hall, "ante", limit=0.05, bet=400)
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")
        assert await chips_of(hall, ada) == 300
        assert f"forfeits troubled match {match_id}" in caplog.text
        await assert_sound(hall)


async def test_a_move_that_cannot_be_paid_for_is_refused_and_its_player_may_resign(open_hall):
    async with open_hall(GAMES) as hall:
        match_id, ada = await troubled(hall, "ante", bet=400)
        assert [await code_of(go(hall, match_id, ada)) for _ in "12"] == ["ok", "not_enough_chips"]
        assert (await hall.ask(match_id, Resign(ada.id))).table.status == "done"


@pytest.mark.parametrize("bug", ["unstorable", "unmet", "exit", "shout"])
async def test_a_step_that_fails_leaves_the_rest_of_its_batch(open_hall, bug):
    async with open_hall(GAMES) as hall:
        sound = [await table_for(hall) for _ in range(5)]
        bad = await troubled(hall, bug)
        moves = [go(hall, *bad), *(say(hall, *each) for each in sound)]
        assert await asyncio.gather(*map(code_of, moves)) == ["rules_error", *["ok"] * 5]
        await assert_sound(hall)


async def test_a_match_whose_moves_keep_failing_is_parked(open_hall):
    async with open_hall(GAMES) as hall:
        bad = await troubled(hall, "exit")
        codes = [await code_of(go(hall, *bad)) for _ in range(7)]
        assert codes == ["rules_error"] * 6 + ["parked"]


@only_sqlite
@pytest.mark.parametrize("bug", ["unstorable", "exit"])
@pytest.mark.slow
async def test_a_parked_match_is_tried_again_less_and_less_often(open_hall, clock, bug):
    async with open_hall(GAMES, clock=clock) as hall:
        match_id, _ = await troubled(hall, bug, limit=1, bet=10)
        await clock.run(hall, 2)
        for pause in (60, 120):
            due = hall.time.now() + pause * SECOND
            await wait_until_stored(hall, match_id, lambda row, due=due: row.due_at == due)
            assert (await stored(hall, match_id)).status == "parked"
            await clock.run(hall, pause)


async def test_a_match_cannot_outgrow_the_limit_and_can_still_end(open_hall, caplog):
    async with open_hall(GAMES) as hall:
        match_id, ada = await troubled(hall, "grow")
        assert [await code_of(go(hall, match_id, ada)) for _ in "12"] == ["ok", "rules_error"]
        assert "largest_match_kb is 1,024" in caplog.text
        assert (await hall.ask(match_id, Resign(ada.id))).table.status == "done"


@only_sqlite
async def test_deadlines_that_fall_due_together_are_each_queued_once(open_hall, clock, monkeypatch):
    async with open_hall(clock=clock, unfinished_matches=500) as hall:
        (ada,) = await people(hall, 1)
        asked = NewTable("count", options={"limit": 10})
        made = await asyncio.gather(*(hall.lobby.create(ada, asked) for _ in range(500)))
        send, woken = hall.queue.send, []

        def note(match_id, command, *reply):
            woken.extend([match_id] * isinstance(command, Wake))
            send(match_id, command, *reply)

        await clock.run(hall, 7)
        monkeypatch.setattr(hall.queue, "send", note)
        await clock.run(hall, 4)
        for update in made:
            await wait_until_stored(hall, update.table.id, lambda row: row.seq == 2)
        assert sorted(woken) == sorted(update.table.id for update in made)


@only_postgres
async def test_a_match_that_an_old_node_parked_resumes_by_itself(open_hall):
    async with open_hall() as new:
        match_id, ada = await table_for(new, options={"bet": 10})
        async with open_hall([edited]) as old:
            assert (await old.look(match_id)).table.status == "parked"
        await wait_until_stored(new, match_id, lambda row: row.status == "playing")
        assert await code_of(say(new, match_id, ada)) == "ok"


@only_postgres
async def test_after_a_failover_watchers_are_shown_what_the_replica_has(open_hall, cluster, db):
    def back_to(row):
        yield Sql("DELETE FROM log WHERE revision > ?", [row.revision])
        yield Sql(
            "UPDATE matches SET revision = ?, seq = ?, active_at = ?, save = ?",
            [row.revision, row.seq, row.active_at, row.save],
        )

    async with open_hall() as hall:
        match_id, ada = await table_for(hall)
        await say(hall, match_id, ada, 1)
        replicated = await stored(hall, match_id)
        await say(hall, match_id, ada, 2)
        updates = await watching(hall, match_id)
        await hall.database.write(back_to(replicated))
        cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{}'"
        cluster.sql(cut.format(db.rpartition("/")[2]))
        assert (await next_of(updates)).view(0)["said"] == [1]
        await say(hall, match_id, ada, 3)
        assert (await view_of(hall, match_id))["said"] == [1, 3]
        await assert_sound(hall)


@only_sqlite
@pytest.mark.parametrize("bug", ["exit", "unstorable", "options"])
async def test_a_bug_does_not_cost_a_stake_on_time(open_hall, clock, bug):
    async with open_hall(GAMES, clock=clock) as hall:
        match_id, ada = await troubled(hall, bug, limit=5, bet=10)
        with pytest.raises(RulesFailed):
            picture_at(await go(hall, match_id, ada), 0)
        await wait_until_stored(hall, match_id, lambda row: row.status == "parked")
        await clock.run(hall, 100)
        assert (await hall.queue.ask(match_id, Wake())).table.status == "parked"
        await hall.void(match_id)
        assert await chips_of(hall, ada) == 1000


async def test_the_hosts_cap_holds_a_game_that_ignores_it(open_hall):
    async with open_hall(GAMES, max_payout=600) as hall:
        match_id, ada = await troubled(hall, "lavish", bet=10)
        assert picture_at(await go(hall, match_id, ada), 0)["result"].payouts == {0: 600}
        assert await chips_of(hall, ada) == 1590
        await assert_sound(hall)
