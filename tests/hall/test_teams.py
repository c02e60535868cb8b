"""Choosing teams, roles and seats before the start, and what teams mean at the end."""

import pytest
from msgspec.structs import replace

from faults.small_games import pot, sides
from parlour import Teams
from parlour.hall.features.changing_seats import ChangeSeat
from parlour.hall.features.claiming import Claim
from parlour.hall.features.hosting import Remove
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.features.teams import ChooseTeam, ShuffleTeams
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.hall.table.viewer import Viewer
from tests.hall.helpers import assert_sound, chips_of, code_of, people, picture_at
from tests.roles.plotting import plotting

clues = plotting("clues", seats=(4, 10), teams=Teams("Red", "Blue", roles=["Spymaster"]))


@pytest.fixture
async def hall(open_hall):
    async with open_hall((sides, pot, clues)) as opened:
        yield opened
        await assert_sound(opened)


async def gathered(hall, count=4, game="sides", seats=None, **options):
    players = [replace(each, login=each.id) for each in await people(hall, count)]
    asked = NewTable(game, seats or count, options or None)
    match_id = (await hall.create(players[0], asked)).table.id
    for player in players[1:]:
        await hall.lobby.join(match_id, player)
    return match_id, players


def lineup(update):
    """Each seat's player, by the last letter of their name, with their team and role."""
    players = picture_at(update, None)["players"]
    return [" ".join(filter(None, [x["name"][-1], x.get("team"), x.get("role")])) for x in players]


async def test_a_full_table_waits_and_is_then_seated_as_people_chose(hall):
    match_id, players = await gathered(hall, 5, stake=10)
    assert await code_of(hall.lobby.join(match_id, *await people(hall, 1))) == "table_full"
    await hall.ask(match_id, ChooseTeam(players[0].id, "Blue"))
    await hall.ask(match_id, ChooseTeam(players[4].id, "Blue", "Captain"))
    chosen = await hall.ask(match_id, ChooseTeam(players[0].id, "Blue", seat=2))
    assert lineup(chosen) == ["0 Blue", "1", "2 Blue", "3", "4 Blue Captain"]
    started = await hall.lobby.start(match_id, players[0].id)
    assert lineup(started) == ["1 Red Captain", "4 Blue Captain", "3 Red", "0 Blue", "2 Blue"]
    assert started.table.match.teams == {"Red": [0, 2], "Blue": [1, 3, 4]}
    assert [await chips_of(hall, each) for each in players] == [990] * 5
    assert await code_of(hall.ask(match_id, ChooseTeam(players[0].id, "Red"))) == "already_started"


async def test_choices_that_cannot_stand_are_refused(hall):
    match_id, (ada, bo, cy, di) = await gathered(hall, 4, "clues", seats=5)

    def choose(player, *side):
        return code_of(hall.ask(match_id, ChooseTeam(player.id, *side)))

    assert await choose(ada, "Green") == await choose(ada, None, "Spymaster") == "no_such_team"
    assert await choose(ada, "Red", "Cook") == "no_such_role"
    assert await choose(bo, "Red", None, 0) == "not_the_host"
    assert await choose(ada, "Red", "Spymaster") == await choose(ada, "Red", "Spymaster") == "ok"
    assert await choose(bo, "Red", "Spymaster") == "role_taken"
    assert await choose(bo, "Red") == await choose(cy, "Red") == "ok"
    assert await choose(di, "Red") == "team_full"
    assert await code_of(hall.lobby.start(match_id, ada.id)) == "team_too_small"
    assert await choose(cy, None) == "ok"
    await hall.ask(match_id, Leave(ada.id))
    assert await choose(bo, "Red", "Spymaster") == "ok"
    assert lineup(await hall.lobby.join(match_id, ada)) == ["0", "1 Red Spymaster", "2", "3"]


async def test_the_host_shuffles_into_even_teams(hall):
    match_id, players = await gathered(hall, 6, "clues")
    assert await code_of(hall.ask(match_id, ShuffleTeams(players[1].id))) == "not_the_host"
    seen = {tuple(lineup(await hall.ask(match_id, ShuffleTeams(players[0].id)))) for _ in range(8)}
    assert len(seen) > 1
    assert {tuple(sorted(side[2:] for side in each)) for each in seen} == {
        ("Blue", "Blue", "Blue Spymaster", "Red", "Red", "Red Spymaster")
    }


async def test_a_quick_match_has_no_host_to_wait_for(hall):
    for player in await people(hall, 4):
        update = await hall.pairing.seat(player, QuickMatch("clues"))
    assert lineup(update) == ["0 Red Spymaster", "1 Blue Spymaster", "2 Red", "3 Blue"]


async def test_a_rematch_keeps_the_teams_and_passes_the_roles_on(hall):
    match_id, players = await gathered(hall, 4, "clues")
    await hall.lobby.start(match_id, players[0].id)
    await hall.move(match_id, players[0].id, {"type": "finish"})
    for player in players:
        again = await hall.rooms.rematch(match_id, player)
    started = await hall.lobby.start(again.table.id, players[0].id)
    assert lineup(started) == ["2 Red Spymaster", "3 Blue Spymaster", "0 Red", "1 Blue"]


async def test_a_team_claims_against_the_other_and_is_rated_against_it(hall):
    match_id, players = await gathered(hall, stake=10)
    await hall.lobby.start(match_id, players[0].id)
    for player in players:
        await hall.move(match_id, player.id, {"type": "pick", "number": 1})
    await hall.ask(match_id, Resign(players[1].id))
    assert await code_of(hall.ask(match_id, Claim(players[3].id))) == "cannot_claim"
    assert await code_of(hall.ask(match_id, Claim(players[0].id))) == "cannot_claim"
    await hall.ask(match_id, Resign(players[3].id))
    ended = picture_at(await hall.ask(match_id, Claim(players[2].id)), None)
    assert [(x.seat, x.team, x.place, x.outcome) for x in ended["standings"]] == [
        *[(0, "Red", 1, "won"), (2, "Red", 1, "won")],
        *[(1, "Blue", 2, "resigned"), (3, "Blue", 2, "resigned")],
    ]
    assert [x["rating_change"] for x in ended["players"]] == [48, -48, 48, -48]
    assert [await chips_of(hall, each) for each in players] == [1010, 990, 1010, 990]


async def test_a_partners_leaving_is_no_win_to_claim_or_to_get_by_a_removal(hall):
    ada, bo, cy, di = await people(hall, 4)
    match_id = (await hall.create(ada, NewTable("sides", 4, bots=["random"] * 2))).table.id
    await hall.lobby.join(match_id, bo)
    for player in (ada, bo):
        await hall.ask(match_id, ChooseTeam(player.id, "Red"))
    await hall.lobby.start(match_id, ada.id)
    await hall.ask(match_id, Resign(bo.id))
    assert await code_of(hall.ask(match_id, Claim(ada.id))) == "cannot_claim"

    match_id = (await hall.create(ada, NewTable("sides", 4))).table.id
    for player in (bo, cy, di):
        await hall.lobby.join(match_id, player)
    await hall.lobby.start(match_id, ada.id)
    assert await code_of(hall.ask(match_id, Remove(ada.id, 1))) == "ok"
    assert await code_of(hall.ask(match_id, Remove(ada.id, 3))) == "cannot_remove"
    await hall.ask(match_id, Resign(di.id))
    assert await code_of(hall.ask(match_id, Claim(cy.id))) == "cannot_claim"


async def test_only_a_team_hears_its_channel(hall):
    match_id, players = await gathered(hall)
    now = await hall.lobby.start(match_id, players[0].id)
    await hall.chat.say(now, players[1], "Psst", "team", None)
    heard = [await hall.chat.heard_by(now.table, Viewer.of(now.table, x.id)) for x in players]
    assert [len(lines) for lines in heard] == [0, 1, 0, 1]


async def test_people_change_seats_and_their_stakes_go_with_them(hall):
    match_id, (ada, bo) = await gathered(hall, 2, "pot", seats=3, stake=10)
    assert await code_of(hall.ask(match_id, ChangeSeat(bo.id, 0))) == "seat_taken"
    assert await code_of(hall.ask(match_id, ChangeSeat(bo.id, 3))) == "no_such_seat"
    await hall.ask(match_id, ChangeSeat(bo.id, 2))
    await hall.ask(match_id, ChangeSeat(ada.id, 2))
    assert lineup(await hall.lobby.start(match_id, ada.id)) == ["1", "0"]
    assert [await chips_of(hall, each) for each in (ada, bo)] == [990, 990]
    assert await code_of(hall.ask(match_id, ChangeSeat(ada.id, 0))) == "already_started"
