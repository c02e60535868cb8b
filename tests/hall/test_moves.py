import asyncio

import pytest

from parlour.hall.lobby import NewTable
from parlour.store.database import Sql
from tests.hall.helpers import code_of, codes_of, people, say, table_for, view_of, watching
from tests.sample_games import BLIND, CRASH, END, REFUSE, SECRET, UNSAVABLE


async def test_a_busy_match_chains_its_moves_in_one_commit(hall, monkeypatch):
    for limit in ("_LONGEST_TURN", "_LONGEST_BATCH"):  # Or a busy computer would cut the chain.
        monkeypatch.setattr(f"parlour.hall.dispatch.dispatcher.{limit}", 60)
    match_id, ada = await table_for(hall)
    updates, commits = await watching(hall, match_id), hall.dispatcher.totals.commits
    await asyncio.gather(*(say(hall, match_id, ada, n) for n in range(40)))
    assert hall.dispatcher.totals.commits == commits + 1
    assert [updates.get_nowait().view(0)["said"][-1] for _ in range(40)] == list(range(40))


async def test_a_key_has_its_effect_once(hall):
    match_id, ada, bo = await table_for(hall, 2)
    assert await codes_of(say(hall, match_id, ada, 5, "k") for _ in range(8)) == {"ok": 8}
    await say(hall, match_id, bo, 6, "k")
    again = await say(hall, match_id, ada, 5, "k", seq=1)
    assert again.view(0)["said"] == [5, 6]
    assert again.events_for(0) == [{"type": "said", "n": 5}, {"type": "whisper", "text": "for 0"}]
    assert await code_of(say(hall, match_id, ada, 7, "k")) == "key_reused"


async def test_a_key_outlives_a_restart_and_the_end_of_the_game(open_hall):
    async with open_hall() as hall:
        match_id, ada = await table_for(hall)
        await say(hall, match_id, ada, 1, "first")
        await say(hall, match_id, ada, END, "last")
    async with open_hall() as hall:
        assert (await say(hall, match_id, ada, 1, "first")).view(0)["said"] == [1, END]
        assert await code_of(say(hall, match_id, ada, END, "last")) == "ok"
        assert await code_of(say(hall, match_id, ada, 1, "new")) == "game_over"


async def test_a_key_makes_one_match(hall):
    ada, bo = await people(hall, 2)
    asked = NewTable("count", key="k")
    made = await asyncio.gather(
        *(hall.lobby.create(player, asked) for player in (ada, ada, ada, bo))
    )
    assert len({update.table.id for update in made}) == 2
    assert await code_of(hall.lobby.create(ada, NewTable("no such game", key="k"))) == "key_reused"


async def test_a_move_is_stale_once_its_request_has_closed(hall):
    match_id, ada = await table_for(hall)
    wave = {"type": "wave"}
    await hall.move(match_id, ada.id, wave)
    assert await codes_of([say(hall, match_id, ada, seq=1) for _ in range(2)]) == {
        "ok": 1,
        "stale": 1,
    }
    assert await code_of(hall.move(match_id, ada.id, wave, seq=1)) == "ok"


async def test_a_simultaneous_answer_makes_nobody_stale(hall):
    match_id, ada, bo = await table_for(hall, 2, "bidding")
    await say(hall, match_id, bo, 8, seq=1)
    assert await code_of(say(hall, match_id, bo, 9, seq=1)) == "stale"
    assert (await say(hall, match_id, ada, 7, seq=1)).view(0)["said"] == [7, 8]


@pytest.mark.parametrize(
    ("n", "code"),
    [
        (REFUSE, "no_thanks"),
        (CRASH, "rules_error"),
        (UNSAVABLE, "rules_error"),
        (BLIND, "rules_error"),
    ],
)
async def test_a_failed_move_changes_nothing_and_fails_alone(hall, caplog, n, code):
    (one, ada), (other, bo) = await table_for(hall), await table_for(hall)
    moves = [
        say(hall, one, ada, 1),
        say(hall, one, ada, n),
        say(hall, one, ada, 2),
        say(hall, other, bo),
    ]
    assert await asyncio.gather(*map(code_of, moves)) == ["ok", code, "ok", "ok"]
    assert (await view_of(hall, one))["said"] == [1, 2]
    assert SECRET not in caplog.text
    assert ("sample_games.py" in caplog.text) == (n in (CRASH, BLIND))


async def test_only_a_seats_holder_moves_for_it(hall):
    match_id, _, bo = await table_for(hall, 2)
    (stranger,) = await people(hall, 1)
    assert await code_of(say(hall, match_id, stranger)) == "not_your_seat"
    assert await code_of(say(hall, match_id, bo)) == "not_your_turn"
    assert await code_of(say(hall, "nothing\0", bo)) == "no_such_match"


async def test_a_match_that_left_the_cache_goes_on(open_hall):
    async with open_hall(cached_matches=1) as hall:
        tables = [await table_for(hall) for _ in range(3)]
        for n in range(3):
            await asyncio.gather(*(say(hall, match_id, player, n) for match_id, player in tables))
        assert [(await view_of(hall, match_id))["said"] for match_id, _ in tables] == [
            [0, 1, 2]
        ] * 3


async def test_a_match_that_cannot_be_read_fails_alone(open_hall):
    def damage(match_id):
        yield Sql("UPDATE matches SET terms = ? WHERE id = ?", [b"{", match_id])

    async with open_hall() as hall:
        (broken, ada), (whole, bo) = await table_for(hall), await table_for(hall)
        await hall.database.write(damage(broken))
    async with open_hall() as hall:
        moves = [say(hall, broken, ada), say(hall, whole, bo)]
        assert await asyncio.gather(*map(code_of, moves)) == ["rules_error", "ok"]
