"""Several halls on one PostgreSQL database."""

import asyncio
import contextlib

import pytest

from parlour.hall.lobby import NewTable
from parlour.hall.time import SECOND
from parlour.store.database import CannotOpen, wall_time
from parlour.store.opening import open_database
from tests.hall.helpers import (
    assert_sound,
    code_of,
    codes_of,
    next_of,
    people,
    picture_at,
    say,
    table_for,
    view_of,
    watching,
)
from tests.postgres import Cluster
from tests.sample_games import END


@pytest.fixture
def db(cluster):
    return cluster.new_database()


@pytest.fixture
async def nodes(open_hall):
    async with contextlib.AsyncExitStack() as stack:
        halls = await asyncio.gather(*(stack.enter_async_context(open_hall()) for _ in range(2)))
        yield halls
        await assert_sound(halls[0])


async def test_a_stale_cache_neither_refuses_nor_shows_the_past(nodes):
    one, two = nodes
    match_id, ada, bo = await table_for(one, 2)
    for n in range(0, 6, 2):
        await say(one, match_id, ada, n)
        await say(two, match_id, bo, n + 1)
        assert (await view_of(one, match_id))["said"] == list(range(n + 2))


async def test_watchers_get_one_update_a_move_from_any_node(nodes):
    match_id, ada = await table_for(nodes[0])
    queues = [await watching(node, match_id) for node in nodes]
    moves = (say(nodes[n % 2], match_id, ada, n, f"k{n // 2 * 2}{n % 2}") for n in range(30))
    assert await codes_of(moves) == {"ok": 30}
    for queue in queues:
        seen = [await next_of(queue) for _ in range(30)]
        assert [len(update.view(0)["said"]) for update in seen] == list(range(1, 31))
        assert all(each.events_for(0)[0]["n"] == each.view(0)["said"][-1] for each in seen)


async def test_the_database_decides_races_for_keys_seats_and_chips(nodes):
    match_id, ada = await table_for(nodes[0])
    assert await codes_of(say(node, match_id, ada, 1, "k") for node in nodes * 3) == {"ok": 6}
    assert (await view_of(nodes[1], match_id))["said"] == [1]
    stakes = (node.lobby.create(ada, NewTable("count", 1, {"bet": 100})) for node in nodes * 25)
    assert await codes_of(stakes) == {"ok": 10, "not_enough_chips": 40}
    table = (await nodes[0].lobby.create(ada, NewTable("count", 4))).table
    joins = (
        nodes[n % 2].lobby.join(table.id, each) for n, each in enumerate(await people(nodes[0], 20))
    )
    assert await codes_of(joins) == {"ok": 3, "table_full": 17}


async def test_a_deadline_fires_once_though_its_node_has_gone(nodes, open_hall):
    async with open_hall() as third:
        match_id, _ = await table_for(third, options={"limit": 1.5})
        queues = [await watching(node, match_id) for node in nodes]
    for queue in queues:
        assert (await next_of(queue)).events_for(0) == [{"type": "timed_out"}]
    assert (await nodes[0].look(match_id)).table.seq == 2


async def test_a_node_that_lost_its_connections_catches_up(nodes, cluster, db):
    match_id, ada = await table_for(nodes[0])
    updates = await watching(nodes[1], match_id)
    cluster.sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
        " WHERE datname = current_database() AND application_name = 'parlour'",
        db,
    )
    while await code_of(say(nodes[0], match_id, ada, 9, "k")) == "unavailable":
        await asyncio.sleep(0.05)
    assert (await next_of(updates)).view(0)["said"] == [9]


async def test_a_node_with_a_wrong_clock_keeps_the_databases_time(open_hall):
    async with open_hall() as hall:
        match_id, _ = await table_for(hall, options={"limit": 60})
    async with open_hall(clock=lambda: wall_time() + 3600 * SECOND) as hall:
        picture = picture_at(await hall.look(match_id), 0)
    assert 50 < (picture["waiting"][0]["deadline"] - picture["now"]).total_seconds() < 62


class TestOutage:
    @pytest.fixture
    def cluster(self):
        with Cluster() as own:
            yield own

    async def test_it_acknowledges_nothing_and_costs_no_clock(self, hall, cluster):
        match_id, ada = await table_for(hall, options={"limit": 3})
        cluster.stop()
        assert await code_of(say(hall, match_id, ada, 1, "k")) == "unavailable"
        await asyncio.sleep(3.5)
        cluster.start()
        seen = (await say(hall, match_id, ada, 1, "k")).view(0)
        assert (seen["said"], seen["timeouts"]) == ([1], 0)


async def test_a_second_server_on_one_file_is_refused(tmp_path):
    first = await open_database(str(tmp_path / "one.db"), serving=True)
    with pytest.raises(CannotOpen, match="Another server"):
        await open_database(str(tmp_path / "one.db"), serving=True)
    await first.close()


async def test_a_failed_connection_does_not_show_the_password(cluster):
    with pytest.raises(CannotOpen, match="does not exist") as refusal:
        await open_database(cluster.url("missing").replace("@", ":hunter2@"))
    assert "hunter2" not in str(refusal.value)


async def test_a_bots_turn_happens_once_though_its_node_has_gone(nodes, open_hall):
    async with open_hall() as third:
        (ada,) = await people(third, 1)
        match_id = (await third.lobby.create(ada, NewTable("count", bots=["random"]))).table.id
        queues = [await watching(node, match_id) for node in nodes]
        await say(third, match_id, ada, 7)
    for queue in queues:
        assert [(await next_of(queue)).view(0)["said"] for _ in range(2)] == [[7], [7, 1]]
    await say(nodes[1], match_id, ada, END)
    assert (await view_of(nodes[0], match_id))["said"] == [7, 1, END]
