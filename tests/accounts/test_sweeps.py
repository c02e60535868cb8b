"""Erasing, renaming and barring a player, in a hall."""

import asyncio

import msgspec
import pytest

from faults.small_games import GAMES
from parlour.games.quiz import game as quiz
from parlour.hall.accounts import economy
from parlour.hall.accounts.downloads import Download
from parlour.hall.accounts.sweeping import ERASED_NAME, Sweeper
from parlour.hall.features import NewTable
from parlour.hall.features.hosting import HandOver
from parlour.hall.features.leaving import ComeBack, Leave, Resign
from parlour.hall.features.talking import Mute, speaker_of
from parlour.hall.features.upkeep import Park, Resume
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.store import sweeps
from parlour.store.database import wall_time
from tests.accounts.searching import places_with
from tests.hall.helpers import (
    Clock,
    assert_sound,
    chips_of,
    code_of,
    next_of,
    people,
    stored,
    watching,
)

NAME, SAID = "Zuleika", "my own words"
PICK = {"type": "pick", "number": 1}


def opened(db, games=None, clock=wall_time):
    settings = Settings(db=db, bot_seconds=0.02, unlimited=True)
    return Hall.open(settings, GAMES.values() if games is None else games, clock=clock)


@pytest.fixture
async def hall(db):
    async with opened(db) as hall:
        yield hall
        await assert_sound(hall)


async def zuleika(hall):
    return (await hall.players.add(NAME))[0]


async def table(hall, game, host, *guests, stake=0, seats=None, seated=True):
    count = seats or len(guests) + seated
    asked = NewTable(game, count, {"stake": stake, "rounds": 50}, seated=seated)
    now = await hall.create(host, asked)
    for guest in guests:
        now = await hall.lobby.join(now.table.id, guest)
    if now.table.status == "open" and not seats:
        await hall.lobby.start(now.table.id, host.id)
    return now.table.id


async def now_at(hall, match_id):
    return (await hall.look(match_id)).table


async def say(hall, match_id, player, text=SAID):
    await hall.chat.say(await hall.look(match_id), player, text, None, None)


async def leave_her_name_everywhere(hall, her, bo, cy):
    """Gives a table at which she only watched and talked."""
    duel = await table(hall, "pot", her, bo, stake=10)
    await say(hall, duel, her)
    await hall.ask(duel, Resign(bo.id))
    rematch = (await hall.rooms.rematch(duel, her)).table.id  # An offer, members and kept places.
    await hall.ask(rematch, Leave(her.id))

    cash = await table(hall, "cash", bo, cy, her, stake=20)
    await hall.ask(cash, Leave(her.id))

    handed = await table(hall, "golf", bo, her, seats=3)
    await hall.ask(handed, HandOver(bo.id, 1, NAME), key="once")

    watched = await table(hall, "golf", bo, cy)
    await say(hall, watched, her)
    await hall.ask(watched, Mute(bo.id, speaker_of(await now_at(hall, watched), her.id), NAME), "k")
    return watched


async def test_an_erased_name_is_nowhere_in_the_database(hall, db):
    her, (bo, cy) = await zuleika(hall), await people(hall, 2)
    await leave_her_name_everywhere(hall, her, bo, cy)
    before = {table for table, _ in await places_with(db, NAME)}
    assert before == {"players", "seats", "cash_outs", "matches", "chat"}

    await Sweeper(hall).erase(her.id)

    assert await places_with(db, NAME, SAID) == set()
    duel = (await economy.history(hall, bo, None, 10)).matches[-1]
    assert (duel.others, duel.outcome, duel.stake) == ([ERASED_NAME], "resigned", 10)
    assert len((await economy.leaderboard(hall, None, 10)).leaders) == 2


async def test_a_new_name_replaces_the_old_one_everywhere_and_on_every_node(hall, db):
    her, (bo, cy) = await zuleika(hall), await people(hall, 2)
    watched = await leave_her_name_everywhere(hall, her, bo, cy)
    playing = await table(hall, "golf", bo, her)
    shared = db.startswith("postgresql:")
    async with opened(db) if shared else asyncio.timeout(None) as second:
        node = second if shared else hall
        updates = await watching(node, playing)
        await Sweeper(hall).rename(her.id, bo.name)
        seen = (await next_of(updates)).table

    assert [x.name for x in seen.seats.values()] == ["Player 0", "Player 0 2"]
    assert seen.status == "playing"
    assert await places_with(db, NAME, SAID) == {("chat", SAID)}
    assert [*(await now_at(hall, watched)).terms.muted.values()] == ["Player 0 2"]


async def test_unfinished_matches_end_as_a_leaving(hall):
    her, (bo, cy, di) = await zuleika(hall), await people(hall, 3)
    ids = {
        "open": await table(hall, "pot", her, bo, stake=10, seats=3),
        "duel": await table(hall, "pot", her, bo, stake=10),
        "cash": await table(hall, "cash", bo, her, cy, stake=20),
        "teams": await table(hall, "sides", her, bo, cy, di),
        "party": await table(hall, "party", bo, her, cy),
        "hosted": await table(hall, "party", her, bo, cy, seated=False),
        "hosted for chips": await table(hall, "pot", her, cy, di, stake=10, seated=False),
    }

    await Sweeper(hall).erase(her.id)

    at = {what: await now_at(hall, id) for what, id in ids.items()}
    assert [x.holder for x in at["open"].seats.values()] == [at["open"].terms.maker] == [bo.id]
    assert [(x.outcome, x.payout) for x in at["duel"].seats.values()] == [
        ("resigned", 0),
        ("won", 20),
    ]
    assert [(x.name, x.chips) for x in at["cash"].terms.former] == [(ERASED_NAME, 20)]
    assert at["teams"].seats[at["teams"].seat_of(her.id)].has_given_up
    assert at["party"].terms.away == (1,)
    assert at["hosted"].terms.called_off == "void"
    assert (at["hosted for chips"].status, at["hosted for chips"].terms.maker) == ("playing", cy.id)
    assert await chips_of(hall, her) == 990

    # These are what a request would do that was under way already.
    late = [
        hall.ask(ids["party"], ComeBack(her.id)),
        hall.move(ids["party"], her.id, PICK),
        hall.lobby.join(ids["party"], her),
        hall.lobby.join(await table(hall, "golf", bo, seats=2), her),
        table(hall, "pot", her, stake=10, seats=2),
    ]
    assert [await code_of(each) for each in late] == ["not_your_seat"] * 2 + ["shut_out"] * 3


async def test_a_parked_match_is_left_when_it_is_resumed(hall, db):
    her, (bo,) = await zuleika(hall), await people(hall, 1)
    duel = await table(hall, "pot", her, bo, stake=10)
    await hall.queue.ask(duel, Park(None))
    await Sweeper(hall).erase(her.id)
    assert await places_with(db, NAME) == set()
    await hall.queue.ask(duel, Resume())
    assert [x.outcome for x in (await now_at(hall, duel)).seats.values()] == ["resigned", "won"]


async def test_joins_that_race_an_erasure_leave_no_seat_behind(hall, db):
    her, hosts = await zuleika(hall), await people(hall, 8)
    ids = [await table(hall, "pot", host, stake=10, seats=3) for host in hosts]

    async def join(place):
        await asyncio.sleep(place / 1000)
        return await code_of(hall.lobby.join(ids[place], her))

    await asyncio.gather(*map(join, range(8)), Sweeper(hall).erase(her.id))
    assert await chips_of(hall, her) == 1000
    assert await places_with(db, NAME) == set()


async def test_chat_goes_on_after_its_last_line_is_erased(hall):
    her, (bo, cy) = await zuleika(hall), await people(hall, 2)
    match_id, heard = await table(hall, "golf", bo, cy, her), asyncio.Queue()
    await say(hall, match_id, her)
    with hall.chat.listening(match_id, await hall.chat.last_number(match_id), heard.put_nowait):
        await Sweeper(hall).erase(her.id)
        await say(hall, match_id, bo, "Still here")
        assert (await next_of(heard)).text == "Still here"


async def test_an_erasure_that_a_crash_cut_short_is_finished(tmp_path):
    db, clock, erased = str(tmp_path / "parlour.db"), Clock(), []

    class Crashing(Sweeper):
        async def sweep(self, player_id):
            raise SystemError

    async def erase(player):
        erased.append(player.id)
        if len(erased) == 2:
            raise KeyError

    async with opened(db, clock=clock) as hall:
        (her, token), (bo,) = await hall.players.add(NAME), await people(hall, 1)
        duel = await table(hall, "pot", her, bo, stake=10)
        with pytest.raises(SystemError):
            await Crashing(hall).erase(her.id)
        assert await hall.players.by_token(token) is None

    async with opened(db, clock=clock) as hall:
        sweeper = Sweeper(hall, lambda: [erase])
        await sweeper.catch_up(is_starting=True)
        assert (await now_at(hall, duel)).status == "done"
        assert await places_with(db, NAME) == set()
        owed = []
        for seconds in (1, 60, 600):  # The plugin fails in the second sweep, so there is a third.
            clock.jump(seconds)
            await sweeper.catch_up()
            owed.append(len(await hall.database.read(sweeps.due_by(2**62))))
        assert (owed, erased) == ([1, 1, 0], [her.id] * 3)


async def test_a_download_has_ones_own_moves_and_lines_and_nobody_elses(hall):
    her, (bo, cy) = await zuleika(hall), await people(hall, 2)
    watched = await leave_her_name_everywhere(hall, her, bo, cy)
    written = await table(hall, "captions", her, bo)
    await say(hall, written, bo, "not hers")
    for number in range(120):
        await hall.move(written, her.id, {"type": "scribble", "text": f"hers {number}"})
    await hall.move(written, bo.id, {"type": "write", "text": "not hers"})

    text = b"".join([piece async for piece in Download(hall, her, {}).pieces()])

    data = msgspec.json.decode(text)
    tables = {each["match"]: each for each in data["tables"]}
    assert [x["move"]["text"] for x in tables[written]["moves"]] == [
        f"hers {n}" for n in range(120)
    ]
    assert [x["text"] for x in tables[watched]["chat"]] == [SAID]
    assert sum(each["amount"] for each in data["statement"]) == await chips_of(hall, her)
    assert (data["format"], len(data["history"])) == (1, 4)
    assert b"not hers" not in text and bo.id.encode() not in text


async def test_a_class_stays_off_the_lists_when_it_is_renamed_without_its_game(db):
    async with opened(db, [quiz]) as hall:
        her = await zuleika(hall)
        match_id = (await hall.create(her, NewTable("quiz", 9))).table.id
        await hall.void(match_id)
    async with opened(db, []) as hall:
        await Sweeper(hall).rename(her.id, "Zed")
        assert (await stored(hall, match_id)).listed == 0
    assert await places_with(db, NAME) == set()
