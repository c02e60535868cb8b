"""Chips outside of play: top-ups, grants, statements, standings, and what past matches paid."""

import re
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from parlour.engine import Text
from parlour.hall.accounts.needs import AccountsHall
from parlour.hall.dispatch.retry_keys import receipt_for
from parlour.hall.errors import Conflict, Invalid
from parlour.hall.features import ratings
from parlour.hall.settings import Settings
from parlour.hall.time import SECOND, to_datetime
from parlour.store import accounts, cash_outs, economy, ledger, matches, receipts
from parlour.store.database import Query
from parlour.store.economy import Purse
from parlour.store.matches import MatchStatus, PageCursor, SeatOutcome, Stored
from parlour.store.players import Player

DAY = 86_400 * SECOND
LOWEST_RANK = 1000
MOST_GRANTED = 10**12

_NEWEST = 2**62
_OTHERS_NAMED = 8

Hindrance = Literal["no_top_ups", "not_run_out", "chips_in_play", "topped_up_today"]


class TopUp(Struct, frozen=True):
    chips: int
    hindrance: Hindrance | None
    """Why it cannot be had now, if it cannot."""
    next_at: datetime | None = None


class Movement(Struct, frozen=True):
    at: datetime
    amount: int
    balance: int
    """After this movement."""
    reason: str
    match: str | None
    game: str | None


class Statement(Struct, frozen=True):
    chips: int
    staked: int
    movements: list[Movement]
    next: str | None


class Ranking(Struct, frozen=True):
    rank: int | None
    name: str
    chips: int
    you: bool


class Leaderboard(Struct, frozen=True):
    leaders: list[Ranking]
    you: Ranking | None


class Played(Struct, frozen=True):
    id: str
    game: str
    status: MatchStatus
    created_at: datetime
    others: list[str]
    outcome: SeatOutcome | Literal["cashed_out"] | None
    stake: int
    payout: int
    """Both count every time that the player sat down there, and cashed out."""
    rating: int | None = None
    rating_change: int | None = None


class History(Struct, frozen=True):
    matches: list[Played]
    next: str | None


async def purse(hall: AccountsHall, player: Player) -> Purse:
    return await hall.database.read(economy.purse_of(player.id))


def top_up_for(held: Purse, settings: Settings, now: int) -> TopUp:
    """To have run out is to be unable to pay the smallest bet, with no stake to come back."""
    chips = settings.top_up_chips
    if not chips:
        return TopUp(chips, "no_top_ups")
    if held.chips >= settings.min_bet:
        return TopUp(chips, "not_run_out")
    if held.staked:
        return TopUp(chips, "chips_in_play")
    if held.topped_up_at is not None and now < (next_day := (held.topped_up_at // DAY + 1) * DAY):
        return TopUp(chips, "topped_up_today", to_datetime(next_day))
    return TopUp(chips, None)


async def top_up_offer(hall: AccountsHall, player: Player) -> TopUp:
    return top_up_for(await purse(hall, player), hall.settings, hall.time.wall())


async def top_up(hall: AccountsHall, player: Player, key: str | None = None) -> int:
    """Gives the new balance. A repeated `key` gives no more chips, even on another day."""
    receipt = receipt_for(player.id, "top_up", key)
    settings, now = hall.settings, hall.time.wall()
    details: dict[Hindrance, str] = {
        "no_top_ups": Text("This house gives no top-ups."),
        "not_run_out": Text(
            "A top-up is for those who cannot pay a bet of {n:,}.", n=settings.min_bet
        ),
        "chips_in_play": Text("You still have chips at a table. Finish that match, or leave it."),
        "topped_up_today": Text("You have had today's top-up. The next is after midnight UTC."),
    }

    def take() -> Query[int]:
        yield from accounts.lock_player(player.id)
        held = yield from economy.purse_of(player.id)
        if receipt and (yield from receipts.earlier(receipt)):
            return held.chips
        offer = top_up_for(held, settings, now)
        if offer.hindrance is not None:
            raise Conflict(offer.hindrance, details[offer.hindrance])
        yield from receipts.add([receipt] if receipt else [])
        yield from economy.mark_topped_up(player.id, now)
        gift = ledger.Transfer(ledger.HOUSE, ledger.PLAYER + player.id, offer.chips, "top_up")
        yield from ledger.post([gift], now)
        return held.chips + offer.chips

    return await hall.database.write(take())


async def grant(hall: AccountsHall, player: Player, chips: int) -> int:
    """Gives the new balance. A negative number takes chips back."""
    if not 1 <= abs(chips) <= MOST_GRANTED:
        raise Invalid("bad_amount", f"A grant is 1 to {MOST_GRANTED:,} chips.")
    account = ledger.PLAYER + player.id
    if chips > 0:
        transfer = ledger.Transfer(ledger.HOUSE, account, chips, "grant")
    else:
        transfer = ledger.Transfer(account, ledger.HOUSE, -chips, "taken_back")

    def post() -> Query[int]:
        held = (yield from accounts.lock_player(player.id)).chips
        if held + chips < 0:
            raise Conflict("not_enough_chips", f"{player.name} has only {held:,} chips.")
        yield from ledger.post([transfer], hall.time.wall())
        return held + chips

    return await hall.database.write(post())


async def statement(hall: AccountsHall, player: Player, cursor: str, limit: int) -> Statement:
    """Newest first. A cursor carries its balance, so that no page has to sum the ones before."""

    def sealed(before: int, balance: int) -> str:
        place = f"{before}-{balance}"
        return f"{place}-{hall.ids.derived('statement', player.id, place)}"

    place = re.fullmatch(r"(\d{1,18})-(\d{1,19})-\w+", cursor, re.ASCII)
    if cursor and not (place and cursor == sealed(int(place[1]), int(place[2]))):
        raise Invalid("bad_request", "A cursor is the `next` of your own page before.")

    def read() -> Query[Statement]:
        held = yield from economy.purse_of(player.id)
        before, balance = (int(place[1]), int(place[2])) if place else (_NEWEST, held.chips)
        postings = yield from economy.postings_before(player.id, before, limit + 1)
        movements = []
        for each in postings[:limit]:
            at = to_datetime(each.at)
            movements.append(
                Movement(at, each.amount, balance, each.reason, each.match_id, each.game)
            )
            balance -= each.amount
        following = sealed(postings[limit - 1].id, balance) if len(postings) > limit else None
        return Statement(held.chips, held.staked, movements, following)

    return await hall.database.read(read())


async def leaderboard(hall: AccountsHall, player: Player | None, limit: int) -> Leaderboard:
    """Equal balances share a rank."""

    def read() -> Query[Leaderboard]:
        ranks: dict[int, int] = {}
        leaders = []
        for place, each in enumerate((yield from economy.richest(limit)), start=1):
            is_you = player is not None and each.id == player.id
            rank = ranks.setdefault(each.chips, place)
            leaders.append(Ranking(rank, each.name, each.chips, is_you))
        you = next((each for each in leaders if each.you), None)
        if player is not None and you is None:
            richer = yield from economy.count_richer(player.chips, LOWEST_RANK)
            own_rank = richer + 1 if richer < LOWEST_RANK else None
            you = Ranking(own_rank, player.name, player.chips, True)
        return Leaderboard(leaders, you)

    return await hall.database.read(read())


async def history(
    hall: AccountsHall, player: Player, before: PageCursor | None, limit: int
) -> History:
    """Newest first. No save is loaded, so a match whose game has gone is listed like any other."""

    def read() -> Query[History]:
        both = yield from matches.matches_of(player.id, None, None, before, limit + 1)
        both |= yield from cash_outs.matches_left_by(player.id, before, limit + 1)
        found = sorted(both.values(), key=lambda x: (x[0].created_at, x[0].id), reverse=True)
        cashed = yield from cash_outs.totals_of(player.id, [row for row, _ in found[:limit]])
        last = found[limit - 1][0] if len(found) > limit else None
        played = [_played(each, player, cashed.get(each[0].id, (0, 0))) for each in found[:limit]]
        return History(played, f"{last.created_at}-{last.id}" if last else None)

    return await hall.database.read(read())


def _played(stored: Stored, player: Player, cashed: tuple[int, int]) -> Played:
    (row, seats), (stake, payout) = stored, cashed
    mine = next((seat for seat in seats.values() if seat.holder == player.id), None)
    terms = msgspec.json.decode(row.terms, type=ratings.Kept)
    return Played(
        row.id,
        row.game,
        row.status,
        to_datetime(row.created_at),
        [seat.name for seat in seats.values() if seat is not mine][:_OTHERS_NAMED],
        mine.outcome if mine else "cashed_out",
        stake + (mine.stake if mine else 0),
        payout + (mine.payout if mine else 0),
        terms.ratings[player.id] if player.id in terms.rating_changes else None,
        terms.rating_changes.get(player.id),
    )
