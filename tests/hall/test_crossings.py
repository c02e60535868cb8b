"""Teams, rooms, notices, erasure, long clocks and languages, each played against the others."""

import asyncio
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import parlour
from faults.small_games import GAMES
from parlour.hall.accounts.sweeping import ERASED_NAME, Sweeper
from parlour.hall.features.clocks import TimeBank
from parlour.hall.features.hosting import HandOver, Remove
from parlour.hall.features.leaving import ComeBack, Resign
from parlour.hall.features.rematches import still_asked
from parlour.hall.features.talking import Mute, speaker_of
from parlour.hall.features.undo import Undo
from parlour.hall.features.upkeep import Park, Resume, Wake
from parlour.hall.lobby import NewTable
from parlour.hall.table.viewer import Viewer
from parlour.web.site.pages.coming_back import is_turn_of
from tests.accounts.searching import places_with
from tests.hall.helpers import assert_sound, chips_of, code_of, picture_at
from tests.hall.test_notices import office  # noqa: F401
from tests.serving import Server
from tests.talking_games import Pick, choosing

NAMES = ("Ada", "Bo", "Cy", "Zuleika")
TALK = choosing("talk")


@pytest.fixture
def open_hall(open_hall):
    return lambda games=(), **more: open_hall([*GAMES.values(), TALK], unlimited=True, **more)


@pytest.fixture
async def hall(open_hall):
    async with open_hall() as opened:
        yield opened
        await assert_sound(opened)


async def four(hall, rated=False):
    players = [(await hall.players.add(name))[0] for name in NAMES]
    return [replace(each, login=each.id) for each in players] if rated else players


async def started(hall, game, host, *guests, options=None, seated=True, **terms):
    asked = NewTable(game, len(guests) + seated, options or {"rounds": 1}, seated=seated, **terms)
    now = await hall.create(host, asked)
    for guest in guests:
        now = await hall.lobby.join(now.table.id, guest)
    if now.table.status == "open":
        await hall.lobby.start(now.table.id, host.id)
    return now.table.id


def pick(hall, match_id, player, number=1):
    return hall.move(match_id, player.id, {"type": "pick", "number": number})


async def played_out(hall, match_id, best=0):
    """Every person moves when they are asked, and the seat `best` scores."""
    async with asyncio.timeout(20):
        while (now := await hall.look(match_id)).table.status == "playing":
            seat = now.table.awaited()[0][1]
            if now.table.seats[seat].bot:
                await asyncio.sleep(0.01)
            else:
                move = {"type": "pick", "number": 2 if seat == best else 1}
                await hall.move(match_id, now.table.seats[seat].holder, move)
    return now


async def finished(hall, game, *players, **terms):
    return (await played_out(hall, await started(hall, game, *players, **terms))).table.id


async def host_of(hall, match_id):
    return picture_at(await hall.look(match_id), None).get("host")


@pytest.mark.parametrize("how", ["resigned", "erased", "barred", "out_of_time"])
async def test_a_stand_in_wins_the_pot_and_the_rating_for_the_partner_alone(
    open_hall, clock, db, how
):
    if "postgres" in db:
        pytest.skip("PostgreSQL keeps its own clock.")
    async with open_hall(clock=clock) as hall:
        players = ada, *_ = await four(hall, rated=True)
        options = {"rounds": 2, "stake": 10}
        match_id = await started(hall, "sides", *players, options=options, time_bank=TimeBank(3))
        for player in players:
            await pick(hall, match_id, player)
        if how == "out_of_time":
            await clock.run(hall, 4)
            await hall.queue.ask(match_id, Wake())
        elif how == "resigned":
            await hall.ask(match_id, Resign(ada.id))
        else:
            await (Sweeper(hall).erase if how == "erased" else Sweeper(hall).bar)(ada.id)
        if how == "barred":
            await Sweeper(hall).bar(ada.id, False)
        assert await code_of(hall.ask(match_id, ComeBack(ada.id))) != "ok"
        ended = picture_at(await played_out(hall, match_id, best=None), None)
        assert [(x.seat, x.place) for x in ended["standings"]] == [(2, 1), (1, 2), (3, 2), (0, 3)]
        assert [await chips_of(hall, each) for each in players] == [990, 990, 1030, 990]
        gains = [x["rating_change"] for x in ended["players"]]
        assert gains[2] > 0 > gains[0] and gains[1] == gains[3]
        assert ended["host"] == "Bo"
        await assert_sound(hall)


async def test_a_teams_chat_follows_a_removal_a_rename_and_an_erasure(hall):
    players = ada, bo, cy, her = await four(hall)
    match_id = await started(hall, "sides", *players)

    async def say(player):
        await hall.chat.say(await hall.look(match_id), player, "Psst", "team", None)

    async def heard():
        table = (await hall.look(match_id)).table
        lines = [await hall.chat.heard_by(table, Viewer.of(table, x.id)) for x in players]
        return [[line.name for line in each] for each in lines]

    await say(her)
    await Sweeper(hall).rename(her.id, "Ada")
    assert await heard() == [[], ["Ada 2"], [], ["Ada 2"]]
    await hall.ask(match_id, Remove(ada.id, 1))
    await say(her)
    assert await code_of(say(bo)) == "removed"
    assert await heard() == [[], [], [], ["Ada 2"] * 2]
    await say(cy)
    await Sweeper(hall).erase(her.id)
    assert await heard() == [["Cy"], [], ["Cy"], []]


async def test_a_room_never_passes_to_someone_who_is_shut_out(hall):
    players = ada, bo, cy, her = await four(hall)
    match_id = await finished(hall, "sides", *players)
    await Sweeper(hall).erase(ada.id)
    assert await host_of(hall, match_id) == "Bo"
    await Sweeper(hall).bar(bo.id)
    assert await host_of(hall, match_id) == "Cy"
    for player in (her, cy):
        again = await hall.rooms.rematch(match_id, player)
    assert (await hall.lobby.start(again.table.id, cy.id)).table.status == "playing"


@pytest.mark.parametrize("is_over", [True, False])
async def test_an_erased_hosts_room_passes_over_a_muted_player(hall, is_over):
    ada, bo, cy, _ = await four(hall)
    if is_over:
        match_id = await finished(hall, "golf", ada, bo, cy)
    else:
        match_id = await started(hall, "pot", ada, bo, cy, options={"stake": 10}, seated=False)
    speaker = speaker_of((await hall.look(match_id)).table, bo.id)
    await hall.ask(match_id, Mute(ada.id, speaker, "Bo"))
    await Sweeper(hall).erase(ada.id)
    assert await host_of(hall, match_id) == "Cy"


async def test_a_room_that_was_handed_over_outlasts_its_new_host(hall):
    ada, bo, cy, her = await four(hall)
    match_id = await started(hall, "sides", ada, bo, cy, her, seated=False)
    await hall.ask(match_id, HandOver(ada.id, 0))
    await played_out(hall, match_id)
    await Sweeper(hall).erase(bo.id)
    assert (await hall.rooms.rematch(match_id, her)).table.terms.maker == cy.id
    assert not Viewer.of((await hall.look(match_id)).table, cy.id).has_all_marks


async def test_a_host_who_was_erased_while_the_match_was_parked_hosts_no_rematch(hall):
    ada, bo, *_ = await four(hall)
    match_id = await started(hall, "sides", ada, bo)
    await hall.queue.ask(match_id, Park(None))
    await Sweeper(hall).erase(ada.id)
    await hall.queue.ask(match_id, Resume())
    assert (await hall.rooms.rematch(match_id, bo)).table.terms.maker == bo.id


@pytest.mark.parametrize("is_open", [True, False])
async def test_a_rematch_waits_for_nobody_who_cannot_come(hall, is_open):
    players = ada, bo, _, her = await four(hall)
    match_id = await finished(hall, "golf", *players)
    if is_open:
        await hall.rooms.rematch(match_id, ada)
    await hall.ask(match_id, Remove(ada.id, 1))
    await Sweeper(hall).erase(her.id)
    assert still_asked((await hall.rooms.rematch(match_id, ada)).table) == ["Cy"]
    assert await code_of(hall.rooms.rematch(match_id, bo)) == "removed"


async def test_a_rooms_tally_follows_its_members_across_a_restart(open_hall, db):
    async with open_hall() as hall:
        players = ada, bo, cy, her = await four(hall)
        first = (await played_out(hall, await started(hall, "sides", *players), best=3)).table.id
        await hall.ask(first, Remove(ada.id, 2))
        await hall.ask(first, HandOver(ada.id, 1))
    async with open_hall() as hall:
        second = (await hall.create(bo, NewTable("golf", 2, {"rounds": 1}, after=first))).table.id
        assert await code_of(hall.lobby.join(second, cy)) == "removed"
        await hall.lobby.join(second, ada)
        await played_out(hall, second)
        await Sweeper(hall).erase(her.id)
        await Sweeper(hall).rename(ada.id, "Adele")
        tally = picture_at(await hall.look(second), None)["tally"]
        assert [(x.name, x.played, x.won) for x in tally] == [
            (ERASED_NAME, 1, 1),
            ("Adele", 2, 1),
            ("Bo", 2, 1),
        ]
        await assert_sound(hall)
    assert await places_with(db, her.name, ada.name) == set()


@pytest.mark.parametrize("count", [1, 3])
async def test_players_who_are_erased_in_the_middle_of_a_hand_are_cashed_out(hall, db, count):
    ada, bo, _, her = await four(hall)
    match_id = await started(hall, "cash", her, ada, bo, options={"stake": 50})
    for player in (her, ada, bo)[:count]:
        await Sweeper(hall).erase(player.id)
    await played_out(hall, match_id)
    assert sum([await chips_of(hall, each) for each in (her, ada, bo)]) == 3000
    assert await places_with(db, her.name) == set()


async def test_no_match_waits_for_someone_who_was_removed_from_it(hall):
    ada, bo, cy, _ = await four(hall)
    match_id = await started(hall, "cash", ada, bo, cy)
    assert is_turn_of((await pick(hall, match_id, ada)).table, bo.id)
    table = (await hall.ask(match_id, Remove(ada.id, 1))).table
    assert [seat for _, seat in table.awaited()] == [1]  # Its stand-in must finish the hand.
    assert not is_turn_of(table, bo.id)


async def test_a_barred_player_is_sent_no_notice(office):  # noqa: F811
    async with office() as o:
        await o.table()
        await Sweeper(o.hall).bar(o.bo.id)
        assert await o.after(6) == ["ada ended"]


async def test_an_undo_repeats_no_notice_and_a_secret_wait_hurries_only_its_own(office):  # noqa: F811
    async with office() as o:
        match_id = await o.table("plot", notices=True, clock=30)
        await pick(o.hall, match_id, o.ada)
        await o.hall.ask(match_id, Undo(o.ada.id))
        assert await o.after(6) == ["ada turn", "webhook started", "webhook turn"]
        for _ in range(2):
            secret = await pick(o.hall, match_id, o.ada)
        assert [is_turn_of(secret.table, x.id) for x in (o.ada, o.bo)] == [False, True]
        assert await o.after(28) == ["bo hurry", "bo turn"]


async def test_an_ongoing_wait_is_told_of_once_and_only_to_whoever_is_silent(office):  # noqa: F811
    async with office() as o:
        match_id = await o.table("talk", 3)
        await o.hall.lobby.join(match_id, (await o.hall.players.add("Cy"))[0])
        await o.hall.move(match_id, o.ada.id, Pick(True))
        assert await o.after(6) == ["bo turn"]
        await o.hall.move(match_id, o.ada.id, Pick(False))
        assert await o.after(6) == []


@pytest.mark.slow
def test_nothing_that_is_stored_is_in_its_makers_language(tmp_path):
    with Server(tmp_path, "--unlimited") as server:
        ada, bo = server.player(), server.player("Bo")
        for each in (ada, bo):
            each.headers["accept-language"] = "de"
        match_id = ada.create("splendor", seats=3, bots=["random"], key="made")
        path = f"/api/matches/{match_id}"
        replies = [
            bo.join(match_id),
            ada.post(f"{path}/chat", text="Hello", key="said"),
            ada.post(f"{path}/mute", seat=2, key="muted"),
            ada.post(f"{path}/resign", key="resigned"),
            bo.post(f"{path}/resign"),
            bo.post(f"{path}/rematch", key="again"),
        ]
        assert all(each.is_success for each in replies)
        assert "Revanche" in ada.get(f"/matches/{match_id}").text
    catalogues = Path(parlour.__file__).parent.glob("**/de/LC_MESSAGES/*.po")
    pairs = re.findall(r'msgid "(.*)"\nmsgstr "(.*)"', "".join(x.read_text() for x in catalogues))
    german = {de for en, de in pairs if len(de) > 7 and de not in en}
    assert len(german) > 500 and asyncio.run(places_with(server.db, *german)) == set()
