import asyncio

import pytest

from parlour.games.hangman import game as hangman
from parlour.games.trivia import game as trivia
from parlour.hall.audit import audit_hall
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.lobby import NewTable
from parlour.store.database import Sql
from tests.hall.helpers import (
    assert_sound,
    chips_of,
    code_of,
    codes_of,
    people,
    say,
    table_for,
    view_of,
)
from tests.sample_games import DOUBLE, END


def staking(bet, seats=1):
    return NewTable("count", seats, {"bet": bet})


def run_sql(text):
    return (yield Sql(text))


async def test_of_fifty_stakes_at_once_ten_are_taken(hall):
    (ada,) = await people(hall, 1)
    tables = [await hall.lobby.create(each, staking(100, 2)) for each in await people(hall, 25)]
    requests = [hall.lobby.create(ada, staking(100)) for _ in range(25)]
    requests += [hall.lobby.join(update.table.id, ada) for update in tables]
    assert await codes_of(requests) == {"ok": 10, "not_enough_chips": 40}
    assert await chips_of(hall, ada) == 0


async def test_a_payout_commits_with_its_move(hall):
    match_id, ada, bo = await table_for(hall, 2, options={"bet": 100})
    await say(hall, match_id, ada, END, "k")
    await say(hall, match_id, ada, END, "k")
    assert [await chips_of(hall, each) for each in (ada, bo)] == [1150, 900]
    rows = await hall.database.read(run_sql("SELECT amount FROM ledger WHERE account = 'rake'"))
    assert [amount for (amount,) in rows] == [7]


async def test_a_raise_that_cannot_be_met_fails_only_its_move(hall):
    match_id, ada = await table_for(hall, options={"bet": 100})
    moves = [say(hall, match_id, ada, n) for n in (DOUBLE, 1, DOUBLE, 2)]
    assert await asyncio.gather(*map(code_of, moves)) == ["ok", "ok", "not_enough_chips", "ok"]
    assert (await view_of(hall, match_id))["said"] == [DOUBLE, 1, 2]
    assert await chips_of(hall, ada) == 400
    await hall.void(match_id)
    assert await chips_of(hall, ada) == 1000
    assert await code_of(hall.void(match_id)) == "game_over"


async def test_a_stake_comes_back_to_whoever_leaves_before_the_start(hall):
    ada, bo = await people(hall, 2)
    match_id = (await hall.lobby.create(ada, staking(300, 3))).table.id
    await hall.lobby.join(match_id, bo)
    await hall.ask(match_id, Leave(ada.id))
    assert [await chips_of(hall, each) for each in (ada, bo)] == [1000, 700]
    assert (await hall.ask(match_id, Leave(bo.id))).table.terms.called_off == "abandoned"
    assert await chips_of(hall, bo) == 1000


async def test_a_resignation_hands_the_stake_to_the_opponent(hall):
    match_id, ada, bo = await table_for(hall, 2, options={"bet": 100})
    assert (await hall.ask(match_id, Resign(ada.id))).table.result.winners == [1]
    assert [await chips_of(hall, each) for each in (ada, bo)] == [900, 1100]


@pytest.mark.parametrize(
    ("bet", "code"), [(500, "ok"), (501, "bad_bet"), (-1, "bad_bet"), ("1", "bad_bet")]
)
async def test_table_limits(hall, bet, code):
    (ada,) = await people(hall, 1)
    assert await code_of(hall.lobby.create(ada, staking(bet))) == code


async def test_a_player_may_have_twenty_unfinished_matches(hall):
    match_id, ada = await table_for(hall)
    made = await codes_of(hall.lobby.create(ada, staking(1)) for _ in range(22))
    assert made == {"ok": 19, "too_many_matches": 3}
    assert await chips_of(hall, ada) == 981
    await say(hall, match_id, ada, END)
    assert await code_of(hall.lobby.create(ada, staking(1))) == "ok"


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE players SET chips = chips + 1", "its ledger rows sum to"),
        ("DELETE FROM ledger WHERE account = 'house'", "not to zero"),
        ("UPDATE seats SET stake = 5", "other stakes"),
        ("DELETE FROM log WHERE seq = 2", "steps missing"),
        (
            "UPDATE log SET body = (SELECT body FROM log WHERE seq = 3) WHERE seq = 2",
            "another state",
        ),
        ("UPDATE matches SET save = terms", "does not load"),
    ],
)
async def test_the_audit_finds_damage(open_hall, damage, fault):
    async with open_hall() as hall:
        match_id, ada = await table_for(hall, options={"bet": 100})
        await say(hall, match_id, ada, 1)
        await say(hall, match_id, ada, 2)
        await hall.database.write(run_sql(damage))
        assert fault in " ".join((await audit_hall(hall)).faults)


async def test_whoever_resigns_first_wins_nothing_from_those_who_stay(hall):
    match_id, *players = await table_for(hall, 3, options={"bet": 100})
    for player in players:
        await hall.ask(match_id, Resign(player.id))
    assert [await chips_of(hall, each) for each in players] == [900, 900, 900]


@pytest.mark.parametrize(("game", "tier"), [(trivia, "hard"), (hangman, "short")])
async def test_quoted_and_paid_prizes_obey_the_hosts_cap(open_hall, game, tier):
    async with open_hall([game], max_payout=600) as hall:
        match_id, ada = await table_for(hall, game=game.name, options={"bet": 500, "tier": tier})
        seen = await view_of(hall, match_id)
        assert max(seen["pays_by_rung" if game is trivia else "pays_by_misses"]) == 600
        while not (match := (await hall.look(match_id)).table.match).result:
            if game is trivia:
                move = {"type": "answer", "choice": match.state.question.correct}
            else:
                move = {"type": "solve", "text": match.state.phrase}
            await hall.move(match_id, ada.id, move, None, None)
        assert await chips_of(hall, ada) == 1100
        await assert_sound(hall)
