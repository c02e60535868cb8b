"""A long text that many matches are dealt is stored once, and nothing above the store can tell."""

import asyncio
import json

import pytest

from parlour.games.escape import game as escape
from parlour.games.quiz import game as quiz
from parlour.hall import history
from parlour.hall.audit import audit_hall
from parlour.store import changes, pruning, texts
from parlour.store.database import Sql
from parlour.store.matches import LogEntry, Seat, entries_after, load_matches
from tests.hall.helpers import assert_sound
from tests.ops.helpers import rows_of
from tests.puzzles.examples import puzzle, scenario

STORED = (
    "SELECT (SELECT sum(length(save)) FROM matches) + (SELECT sum(length(body)) FROM log)"
    " + (SELECT coalesce(sum(length(body)), 0) FROM texts)"
)
GUESS = {"type": "guess", "puzzle": "a", "text": "no"}


def script(word="é"):
    return json.dumps(scenario(puzzle(body=f'"{word}" \\\n\0' * 2000)), ensure_ascii=False)


async def room(hall, text):
    made = await hall.lobby.create_private(escape, [Seat("team", "Owls")], house={"scenario": text})
    return made.table.id


async def number(hall, query):
    return (await hall.database.read(rows_of(query)))[0][0]


async def test_ten_rooms_store_one_scenario_and_come_back_whole(open_hall):
    async with open_hall([escape]) as hall:
        ids = await asyncio.gather(*(room(hall, script()) for _ in range(10)))
        played = await asyncio.gather(*(hall.move(each, "team", GUESS) for each in ids))
        assert await number(hall, STORED) < 2 * len(script())
    async with open_hall([escape]) as hall:
        loaded = await hall.database.read(load_matches(ids))
        assert [row.save for row, _ in loaded.values()] == [each.table.save() for each in played]
        record = await history.record_of(hall.database, ids[0], 2)
        assert record.house == {"scenario": script()}
        await assert_sound(hall)


async def test_a_set_of_questions_is_shared_though_each_table_shuffles_it(open_hall):
    question = {"category": "c", "text": "Why? " * 40, "answers": ["a", "b"], "correct": 0}
    async with open_hall([quiz]) as hall:
        for _ in range(2):
            house = {"questions": [question] * 60}
            await hall.lobby.create_private(quiz, [Seat("ada", "Ada")], house=house)
        assert await number(hall, "SELECT count(*) FROM texts") == 1
        assert await number(hall, "SELECT max(length(body)) FROM log") < 1000
        await assert_sound(hall)


async def test_a_text_goes_with_its_last_match(open_hall):
    async with open_hall([escape]) as hall:
        first, second, _ = [await room(hall, script(word)) for word in "aab"]
        for gone, left in [(first, 2), (second, 1)]:
            await hall.database.write(pruning.remove([gone]))
            assert await number(hall, "SELECT count(*) FROM texts") == left
            await assert_sound(hall)


async def test_a_lost_text_costs_only_its_own_matches_and_the_audit_says_so(open_hall):
    async with open_hall([escape]) as hall:
        lost = await room(hall, script("a"))
        await hall.database.write(rows_of("DELETE FROM texts"))
        await room(hall, script("b"))
        (fault,) = (await audit_hall(hall)).faults
        assert lost in fault


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
@pytest.mark.parametrize("holds_first", [True, False])
async def test_a_text_that_is_dealt_while_its_last_match_is_removed_stays(open_hall, holds_first):
    shared = {"digest": b"text"}

    def until_the_other_waits(query):
        yield from query
        has_written.set()
        while not (yield Sql("SELECT 1 FROM pg_locks WHERE NOT granted")):
            pass

    async with open_hall() as hall:
        write, has_written = hall.database.write, asyncio.Event()
        await write(texts.hold("old", shared, b""))
        both = [texts.hold("new", shared, b""), texts.release(["old"])]
        first, second = both if holds_first else both[::-1]
        async with asyncio.timeout(20), asyncio.TaskGroup() as group:
            group.create_task(write(until_the_other_waits(first)))
            await has_written.wait()
            await write(second)
        assert await number(hall, "SELECT count(*) FROM texts") == 1


async def test_a_change_is_measured_without_its_texts(open_hall):
    async with open_hall([escape]) as hall:
        match_id = await room(hall, script())
        row, _ = (await hall.database.read(load_matches([match_id])))[match_id]
        text = await number(hall, "SELECT length(body) FROM texts")
        own = await number(hall, STORED) - text
        start = await hall.database.read(entries_after(match_id, 0, 1))
    dealt = changes.bytes_added(changes.Change(match_id, start, row, 0))
    assert own < dealt.own < own + 1000
    assert [*dealt.shared.values()] == [text]
    line, advance = LogEntry(2, 2, "move", 0, 0, b"x" * 500), changes.Advance(0, row.save, 0, False)
    assert changes.bytes_added(changes.Change(match_id, [line], advance, 0)) == (600, {})
