"""Matches that someone leaves: the standings, the pot, the history and ratings tell one story."""

from functools import partial

import pytest
from msgspec.structs import replace

from parlour import Game, Move, Result, State, ask, flow, require
from parlour.hall.accounts import economy
from parlour.hall.audit import audit_hall
from parlour.hall.features.claiming import Claim
from parlour.hall.features.clocks import TimeBank
from parlour.hall.features.hosting import Remove
from parlour.hall.features.leaving import ComeBack, Leave, Resign
from parlour.hall.features.moves import MakeBotMove
from parlour.hall.features.upkeep import Wake
from parlour.hall.lobby import NewTable
from parlour.hall.lobby.pairing import QuickMatch
from parlour.store.database import Sql
from tests.hall.helpers import assert_sound, chips_of, code_of, people, picture_at, table_for
from tests.table_games import Plain, cash, cash_game

pytestmark = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


class Round(State):
    seats: int
    pot: int


class Go(Move):
    scores: list[int] = []
    """With scores, the match ends, and the highest takes the pot."""


class Caption(Move):
    text: str


@flow
async def go_round(table):
    while True:
        for seat in range(table.seats):
            move = await ask("go", seat, Go, options=[Go()], check=lambda _: True)
            if scores := move.scores:
                best = scores.index(max(scores))
                pot = {best: table.pot} if table.pot else {}
                return Result([best], pot, scores=dict(enumerate(scores)))


@flow
async def go_then_write(table):
    await ask("go", 0, Go, options=[Go()])
    while True:
        for seat in range(table.seats):
            await ask("caption", seat, Caption)


def game_of(name, play, **more):
    return Game(
        name,
        seats=(2, 6),
        options=Plain,
        stake=lambda options: options.bet,
        setup=lambda deal: Round(deal.seats, deal.options.bet * deal.seats),
        play=play,
        view=lambda *_: {},
        **more,
    )


def refuse_small_stakes(deal):
    require(deal.options.bet >= 40, "too_small", "The stake is too small.")
    return cash.setup(deal)


GAMES = [
    game_of("round", go_round),
    game_of("captions", go_then_write),
    game_of("duel", go_round, leave=lambda table, seat: Result([1 - seat])),
    game_of("kept", go_round, away=lambda *_: None),
    cash,
    cash_game("picky", options=Plain, stake=lambda x: x.bet, setup=refuse_small_stakes),
]


@pytest.fixture
async def hall(open_hall, clock, monkeypatch):
    """Its bots move only when a test moves them."""
    monkeypatch.setattr("parlour.hall.dispatch.bots.BotRunner.look_at", lambda *_: None)
    async with open_hall(GAMES, clock=clock) as opened:
        yield opened
        await assert_sound(opened)


class Club:
    """Signed-in people at a table of `round`, for 100 chips each."""

    @classmethod
    async def of(cls, hall, clock, /, count, *, all_move=True, **terms):
        club = cls()
        club.hall, club.clock = hall, clock
        club.players = [replace(each, login=each.id) for each in await people(hall, count)]
        asked = NewTable("round", count, {"bet": 100}, **terms)
        club.id = (await hall.lobby.create(club.players[0], asked)).table.id
        for player in club.players[1:]:
            await hall.lobby.join(club.id, player)
        for seat in range(count * all_move):
            await club.go(seat)
        return club

    def go(self, seat, *scores):
        return self.hall.move(self.id, self.players[seat].id, {"type": "go", "scores": scores})

    async def bot_goes(self, seat, *scores):
        seq = (await self.hall.look(self.id)).table.seq
        move = MakeBotMove(seat, {"type": "go", "scores": scores}, seq)
        return await self.hall.queue.ask(self.id, move)

    def act(self, what, seat):
        command = {"resign": Resign, "claim": Claim, "come_back": ComeBack}[what]
        return self.hall.ask(self.id, command(self.players[seat].id))

    async def wait(self, seconds):
        await self.clock.run(self.hall, seconds)
        return await self.hall.queue.ask(self.id, Wake())

    async def lose_seat_0(self):
        """At a table of two with a clock of 200 seconds, so that two minutes are within a turn."""
        for _ in range(3):
            await self.wait(201)
            await self.go(1)

    async def told(self):
        """By seat: place, outcome, why it left, chips won, and rating change. All must agree."""
        picture, told = picture_at(await self.hall.look(self.id), None), {}
        for each in picture["standings"]:
            player = self.players[each.seat]
            (played,) = (await economy.history(self.hall, player, None, 1)).matches
            won = await chips_of(self.hall, player) - 1000
            assert (played.outcome, played.payout - played.stake) == (each.outcome, won)
            assert picture["result"].payouts.get(each.seat, 0) == played.payout
            assert (each.seat in picture["result"].winners) == (each.outcome == "won")
            assert picture["players"][each.seat].get("rating_change") == played.rating_change
            told[each.seat] = each.place, each.outcome, each.left, won, played.rating_change
        return told


@pytest.fixture
def club(hall, clock):
    return partial(Club.of, hall, clock)


@pytest.mark.parametrize(("all_move", "change"), [(True, 48), (False, None)])
async def test_a_stand_ins_win_and_pot_go_to_whoever_stayed(club, all_move, change):
    table = await club(2, clock=200, all_move=all_move)
    await table.lose_seat_0()
    await table.bot_goes(0, 15, 3)
    assert await table.told() == {
        1: (1, "won", None, 100, change),
        0: (2, "lost", "absent", -100, change and -change),
    }


async def test_someone_who_is_back_for_the_end_keeps_the_win(club):
    table = await club(2, clock=200)
    await table.lose_seat_0()
    await table.go(0, 15, 3)
    assert (await table.told())[0] == (1, "won", None, 100, 48)


async def test_when_the_leader_runs_out_of_time_the_next_wins(club):
    table = await club(3, time_bank=TimeBank(10))
    await table.wait(11)
    await table.go(1, 15, 3, 7)
    assert await table.told() == {
        2: (1, "won", None, 200, 48),
        1: (2, "lost", None, -100, 0),
        0: (3, "lost", "out_of_time", -100, -48),
    }


async def test_a_seat_that_never_moved_is_left_out_and_the_rest_are_rated(club):
    table = await club(3, all_move=False)
    await table.act("resign", 2)
    await table.go(0)
    await table.go(1, 1, 9, 5)
    assert [each[-1] for each in (await table.told()).values()] == [48, -48, None]


async def test_nobody_wins_or_is_rated_when_all_resign(club):
    table = await club(3)
    for seat in range(3):
        await table.act("resign", seat)
    assert set((await table.told()).values()) == {(1, "resigned", "resigned", -100, None)}


async def test_an_absent_player_keeps_their_stake_when_nobody_stays(club):
    table = await club(2, clock=200)
    await table.lose_seat_0()
    await table.act("resign", 1)
    assert (await table.told())[0] == (1, "lost", "absent", 0, None)


async def test_the_last_one_playing_claims_the_whole_pot(club):
    table = await club(3)
    await table.act("resign", 0)
    assert await code_of(table.act("claim", 2)) == "cannot_claim"
    await table.act("resign", 1)
    assert await code_of(table.act("claim", 1)) == "resigned"
    await table.act("claim", 2)
    assert await table.told() == {
        2: (1, "won", None, 200, 48),
        0: (2, "resigned", "resigned", -100, -24),
        1: (2, "resigned", "resigned", -100, -24),
    }


async def test_someone_who_is_absent_has_two_minutes_to_come_back(club):
    table = await club(2, clock=200)
    await table.lose_seat_0()
    picture = picture_at(await table.wait(110), 1)
    assert 8 < (picture["claim_from"] - picture["now"]).total_seconds() <= 10
    assert await code_of(table.act("claim", 1)) == "cannot_claim"
    await table.wait(10)
    await table.act("claim", 1)
    assert (await table.told())[0] == (2, "lost", "absent", -100, -48)


async def test_there_is_no_claim_against_bots_at_a_cash_table_or_by_removal(hall):
    (ada,) = await people(hall, 1)
    match_id = (await hall.lobby.create(ada, NewTable("round", bots=["random"]))).table.id
    assert await code_of(hall.ask(match_id, Claim(ada.id))) == "cannot_claim"
    match_id, ada, bo = await table_for(hall, 2, "cash")
    await hall.ask(match_id, Leave(bo.id))
    assert await code_of(hall.ask(match_id, Claim(ada.id))) == "cannot_claim"
    match_id, host, _, cy = await table_for(hall, 3, "round")
    await hall.ask(match_id, Remove(host.id, 1))
    assert await code_of(hall.ask(match_id, Remove(host.id, 2))) == "cannot_remove"
    await hall.ask(match_id, Resign(cy.id))
    assert await code_of(hall.ask(match_id, Claim(host.id))) == "cannot_claim"


async def test_a_removal_is_refused_where_no_bot_could_play_on(hall):
    match_id, host, *_ = await table_for(hall, 6, "captions")
    await hall.move(match_id, host.id, {"type": "go"})
    assert await code_of(hall.ask(match_id, Remove(host.id, 3))) == "cannot_remove"
    match_id, host, _ = await table_for(hall, 2, "duel")
    assert await code_of(hall.ask(match_id, Remove(host.id, 1))) == "cannot_remove"


async def test_nobody_wins_if_a_removed_seats_bot_is_stuck_later(hall):
    match_id, host, *_ = await table_for(hall, 3, "captions")
    await hall.ask(match_id, Remove(host.id, 1))
    await hall.move(match_id, host.id, {"type": "go"})
    asked = await hall.move(match_id, host.id, {"type": "caption", "text": "Hi"})
    ended = (await hall.queue.ask(match_id, MakeBotMove(1, None, asked.table.seq))).table
    assert (ended.status, ended.result, ended.terms.called_off) == ("done", None, "void")


async def test_resigning_for_chips_is_losing_though_the_game_keeps_seats(hall):
    match_id, ada, bo, _ = await table_for(hall, 3, "kept", options={"bet": 50})
    await hall.ask(match_id, Resign(bo.id))
    assert await code_of(hall.ask(match_id, ComeBack(bo.id))) == "resigned"
    ended = await hall.move(match_id, ada.id, {"type": "go", "scores": [2, 9, 1]})
    standings = picture_at(ended, 0)["standings"]
    assert [(x.seat, x.outcome) for x in standings] == [(0, "won"), (2, "lost"), (1, "resigned")]
    assert [await chips_of(hall, each) for each in (ada, bo)] == [1100, 950]


async def test_a_cash_table_adds_up_each_persons_sittings(hall):
    game = cash_game("cash", leave=lambda table, seat: cash.leave(table, seat) or _if_empty(table))
    hall.games["cash"] = game
    match_id, ada, bo = await table_for(hall, 2, "cash")
    await hall.move(match_id, bo.id, {"type": "give", "to": 0, "chips": 30})
    await hall.ask(match_id, Leave(bo.id))
    await hall.lobby.join(match_id, bo)
    await hall.move(match_id, bo.id, {"type": "give", "to": 0, "chips": 5})
    await hall.ask(match_id, Leave(ada.id))
    ended = await hall.ask(match_id, Leave(bo.id))
    standings = picture_at(ended, None)["standings"]
    assert [(x.name, x.place, x.score) for x in standings] == [(ada.name, 1, 35), (bo.name, 2, -35)]
    assert await code_of(hall.rooms.rematch(match_id, bo)) == "not_your_seat"


def _if_empty(table):
    return None if table.stacks else Result()


async def test_options_that_cannot_be_dealt_take_no_stake(hall):
    (ada,) = await people(hall, 1)
    assert await code_of(hall.lobby.create(ada, NewTable("picky", 2, {"bet": 20}))) == "too_small"
    assert await chips_of(hall, ada) == 1000


async def test_a_quick_match_has_a_clock_and_is_not_rated_until_both_have_moved(hall):
    ada, bo = [replace(each, login=each.id) for each in await people(hall, 2)]
    for player in (ada, bo):
        table = (await hall.pairing.seat(player, QuickMatch("round", options={"bet": 50}))).table
    assert (table.status, table.terms.clock) == ("playing", 60)
    await hall.move(table.id, ada.id, {"type": "go"})
    ended = (await hall.ask(table.id, Resign(ada.id))).table
    assert (ended.terms.rating_changes, await chips_of(hall, bo)) == ({}, 1050)


async def test_an_audit_finds_an_outcome_that_is_not_the_standings(hall, club):
    def set_outcome(old, new):
        yield Sql("UPDATE seats SET outcome = ? WHERE outcome = ?", [new, old])

    await (await club(2)).go(0, 2, 1)
    await hall.database.write(set_outcome("lost", "drawn"))
    assert "standings that do not follow" in " ".join((await audit_hall(hall)).faults)
    await hall.database.write(set_outcome("drawn", "lost"))
