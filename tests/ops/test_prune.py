import asyncio
import sys

import pytest

from parlour.cli.prune import prune
from parlour.games.hopper import game as hopper
from parlour.hall.features.leaving import Leave
from parlour.hall.lobby import NewTable
from tests import sample_games
from tests.hall.helpers import (
    assert_sound,
    chips_of,
    code_of,
    people,
    say,
    table_for,
    wait_until_stored,
)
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
    """Moves every match back in hall time. Its own time, in which its log is written, stays."""
    earlier = "UPDATE matches SET active_at = active_at - ?, time_offset = time_offset - ?"
    await hall.database.write(rows_of(earlier, days * DAY, days * DAY))


async def pruned(db, *flags, games=("--game", sample_games.__file__)):
    return (await asyncio.to_thread(run, prune, "--db", db, "--days", 7, *games, *flags)).output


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


async def test_the_matches_of_a_game_that_cannot_be_loaded_stay(hall, db, monkeypatch):
    (ada,) = await people(hall, 1)
    await finished(hall, ada)
    await hall.void((await hall.lobby.create_private(hopper, [], house={})).table.id)
    await hall.void((await hall.lobby.create(ada, NewTable("tictactoe"))).table.id)
    await age(hall, 8)

    # The race is installed and now fails to import, and `count` is not installed.
    monkeypatch.setitem(sys.modules, "parlour.games.hopper", None)
    removed, *kept = (await pruned(db, games=())).splitlines()[-3:]
    assert removed == "Matches removed: 1."
    assert [line.partition(". ")[0] for line in kept] == [
        f"Old matches of {name} that stay, since that game cannot be loaded: 1"
        for name in ("count", "hopper")
    ]
    left = await hall.database.read(rows_of("SELECT game FROM matches ORDER BY game"))
    assert left == [("count",), ("hopper",)]


@pytest.mark.parametrize("end", ["void", "expired", "closed"])
async def test_a_match_that_was_called_off_is_as_old_as_its_end(db, end):
    async with hall_on(db, serving=False) as hall:
        (ada,) = await people(hall, 1)
        asked = NewTable("count", 1 if end == "void" else 2, seated=end != "closed")
        match_id = (await hall.lobby.create(ada, asked)).table.id
        if end == "closed":
            for player in await people(hall, 2):
                await hall.lobby.join(match_id, player)
        await age(hall, 10)
    async with hall_on(db) as hall:
        if end == "void":
            await hall.void(match_id)
        elif end == "closed":
            await hall.ask(match_id, Leave(ada.id))
        await wait_until_stored(hall, match_id, lambda row: row.status == "done")

        assert await pruned(db) == "Matches removed: 0.\n"
        await age(hall, 6)
        assert await pruned(db) == "Matches removed: 0.\n"
        await age(hall, 2)
        assert await pruned(db) == "Matches removed: 1.\n"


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
