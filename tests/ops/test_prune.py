import asyncio

import pytest

from parlour.cli.prune import prune
from parlour.games.hopper import game as hopper
from parlour.hall.lobby import NewTable
from tests.hall.helpers import assert_sound, chips_of, code_of, people, say, table_for
from tests.ops.helpers import hall_on, rows_of, run
from tests.sample_games import END

DAY = 86_400_000_000
LEDGER = "SELECT id, at, account, amount, reason FROM ledger ORDER BY id"


@pytest.fixture
async def hall(db):
    async with hall_on(db, others=[hopper]) as opened:
        yield opened
        await assert_sound(opened)


async def age(hall, days):
    await hall.database.write(rows_of("UPDATE matches SET active_at = active_at - ?", days * DAY))


async def pruned(db, *flags):
    return (await asyncio.to_thread(run, prune, "--db", db, "--days", 7, *flags)).output


async def finished(hall, player, key=None):
    match_id = (await hall.lobby.create(player, NewTable("count", 1, {"bet": 9}, key=key))).table.id
    await say(hall, match_id, player, END)
    return match_id


async def test_only_old_finished_matches_go_and_the_ledger_stays(hall, db):
    playing, ada = await table_for(hall, options={"bet": 100})
    old = [await finished(hall, ada) for _ in range(55)]
    race = (await hall.lobby.create_private(hopper, [], house={})).table.id
    await hall.void(race)
    await age(hall, 2)
    recent = await finished(hall, ada)
    await age(hall, 6)
    ledger, chips = await hall.database.read(rows_of(LEDGER)), await chips_of(hall, ada)

    assert await pruned(db, "--dry-run") == "Matches that would be removed: 55.\n"
    assert await pruned(db) == "Matches removed: 55.\n"

    for column, table in [("id", "matches"), ("match_id", "log")]:
        left = await hall.database.read(rows_of(f"SELECT {column} FROM {table}"))
        assert set(left) == {(playing,), (race,), (recent,)}
    assert (await hall.database.read(rows_of(LEDGER)), await chips_of(hall, ada)) == (ledger, chips)
    assert await code_of(hall.look(old[0])) == "no_such_match"


async def test_a_key_used_again_makes_a_match_that_audits_clean(hall, db):
    (ada,) = await people(hall, 1)
    first = await finished(hall, ada, "my-game")
    await age(hall, 8)
    await pruned(db)
    assert await finished(hall, ada, "my-game") == first
    assert await chips_of(hall, ada) == 1000 + 2 * 241


async def test_a_stale_cache_cannot_bring_a_match_back_and_pay_it_again(hall, db):
    match_id, ada = await table_for(hall, options={"bet": 100})
    async with hall_on(db, serving=False) as other:
        await say(other, match_id, ada, END)
        await other.database.write(rows_of("UPDATE matches SET due_at = NULL, active_at = 0"))
    assert await pruned(db) == "Matches removed: 1.\n"
    assert await code_of(say(hall, match_id, ada, END)) == "no_such_match"
    assert await chips_of(hall, ada) == 1150


def test_keys_are_kept_for_a_day(tmp_path):
    done = run(prune, "--db", tmp_path / "parlour.db", "--days", 0)
    assert done.exit_code == 2 and "--days" in done.output
