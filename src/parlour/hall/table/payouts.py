"""Turns what the rules say of stakes and payouts into seats' records and ledger transfers."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from parlour.engine import Events, Match, Runaway, held
from parlour.flows.errors import FlowError
from parlour.hall.table import ending
from parlour.hall.table.table import Table
from parlour.hall.table.terms import FormerSeat, Terms
from parlour.store.ledger import ESCROW, HOUSE, MOST_CHIPS, PLAYER, RAKE, Transfer
from parlour.store.matches import Seat

_MOST_FORMER = 200


def seats_after(table: Table, match: Match[Any]) -> dict[int, Seat]:
    """Gives the seats that are still in the match, each with its stake."""
    after = {}
    stakes = {} if table.terms.practice else match.stakes
    for number in match.seats:
        seat = table.seats[number]
        if (stake := stakes.get(number, 0)) != seat.stake:
            _check_size(stake)
            seat = replace(seat, stake=stake)
        after[number] = seat
    return after


def settled(table: Table) -> Table:
    """Fixes the standings of a match that has just ended, and each seat's outcome and payout."""
    result = table.result
    assert result is not None
    standings = ending.work_out_standings(table, result, ending.who_left(table))
    paid, seats = ending.work_out_payouts(table, result, standings), dict(table.seats)
    for each in standings:
        if (seat := seats.get(each.seat)) and each.outcome != "cashed_out":
            payout = payout_to(table, seat, paid.get(each.seat, 0))
            _check_size(payout, result.rake)
            is_standing_in = seat.holder and not seat.has_given_up
            bot = None if is_standing_in else seat.bot
            seats[each.seat] = replace(seat, bot=bot, outcome=each.outcome, payout=payout)
    payouts = None if paid == result.payouts else paid
    terms = replace(table.terms, standings=tuple(standings), payouts=payouts)
    return replace(table, seats=seats, terms=terms)


def cashed_out(table: Table, events: Events) -> dict[int, Seat]:
    seats = {}
    for number, left in events.cashed_out.items():
        _check_size(left.stake, left.chips)
        seat, stake = table.seats[number], 0 if table.terms.practice else left.stake
        seat = replace(seat, stake=stake)
        seats[number] = replace(seat, payout=payout_to(table, seat, left.chips))
    return seats


def terms_after(table: Table, match: Match[Any], events: Events, paid: dict[int, Seat]) -> Terms:
    """Notes who has left. A plugin keeps track of its own seats."""
    terms, gone = table.terms, []
    for number, seat in table.seats.items():
        if (seat.is_player or seat.bot) and number not in match.seats:
            former = FormerSeat(number, seat.holder, seat.name, None)
            if cashed := events.cashed_out.get(number):
                earlier = table.former_seat_of(seat.holder)
                net = cashed.chips - cashed.stake + ((earlier and earlier.net) or 0)
                former = replace(former, chips=cashed.chips, net=net)
            gone.append(former)
    if not gone and not paid:
        return terms
    return replace(
        terms,
        left_behind=terms.left_behind + sum(seat.stake - seat.payout for seat in paid.values()),
        former=(*terms.former, *gone)[-_MOST_FORMER:],
        away=tuple(seat for seat in terms.away if seat in match.seats),
    )


def _check_size(*amounts: int) -> None:
    if max(amounts) > MOST_CHIPS:
        raise FlowError(f"A stake, a payout or a rake may be at most {MOST_CHIPS:,} chips.")


def payout_to(table: Table, seat: Seat, chips: int) -> int:
    """Whoever resigned has lost their stake: they get nothing that the bot in their seat wins."""
    return 0 if seat.has_given_up or table.terms.practice else table.capped(seat, chips)


def refunded(table: Table) -> dict[int, Seat]:
    """Gives the seats of a match that is called off, each with what it gets back."""
    stakes, left_behind = {n: x.stake for n, x in table.seats.items()}, table.terms.left_behind
    back = held(stakes, left_behind)
    if table.match and table.match.game.leave and table.has_chips:
        # Rules that fail must not keep chips from being returned.
        with suppress(Exception, SystemExit, Runaway):
            stacks = _stacks_in(table.match)
            # Seats that the rules would let go only later share what the others leave behind.
            rest = {n: stake for n, stake in stakes.items() if n not in stacks}
            if not rest or table.match.game.zero_sum:
                left_behind += sum(stakes[n] - chips for n, chips in stacks.items())
                back = {n: table.capped(table.seats[n], chips) for n, chips in stacks.items()}
                back |= held(rest, left_behind)
    return {n: replace(seat, outcome="void", payout=back[n]) for n, seat in table.seats.items()}


def _stacks_in(match: Match[Any]) -> dict[int, int]:
    """Asks a cash game's rules what each seat would have, if play stopped now."""
    seats, stacks = match.seats, dict[int, int]()
    result = match.resign(seats[0], match.now)[0].result if match.game.resign else None
    if result is None or result.winners:
        for seat in seats:
            if match.result is None and seat in match.seats:
                match, events = match.leave(seat, match.now)
                stacks |= {number: each.chips for number, each in events.cashed_out.items()}
        result = match.result
    if result is not None and (stacks or not result.winners):
        # A game whose `leave` simply hands the others a win has no stacks to tell of.
        stacks = {seat: result.payouts.get(seat, 0) for seat in seats} | stacks
    _check_size(0, *stacks.values())
    return stacks


def renumbered(old: dict[int, Seat], new: Mapping[int, Seat]) -> dict[int, Seat]:
    """The staked seats of an open table, at the numbers that their players have moved to."""
    places = {seat.holder: number for number, seat in new.items()}
    return {places.get(seat.holder, n): seat for n, seat in old.items() if seat.stake}


def transfers(before: Table | None, after: Table, cashed: Mapping[int, Seat]) -> list[Transfer]:
    """What one step owes, worked out from the seats alone, so that no step can forget it."""
    old = before.seats if before else {}
    if old is after.seats:
        return []
    if before and before.status == "open":
        old = renumbered(old, after.seats)
    escrow = ESCROW + after.id
    moves: list[tuple[str, str, int, str]] = []
    for number in sorted(old.keys() | after.seats.keys() | cashed.keys()):
        was, now = old.get(number), after.seats.get(number) or cashed.get(number)
        if now is not None:
            moves.append((_account(now), escrow, now.stake - (was.stake if was else 0), "stake"))
        elif was is not None:
            moves.append((escrow, _account(was), was.stake, "refund"))
    moves += [(escrow, _account(seat), seat.payout, "cash_out") for seat in cashed.values()]
    if after.status == "done" and (before is None or before.status != "done"):
        seats = after.seats.values()
        rake = after.result.rake if after.result and not after.terms.practice else 0
        short = rake + sum(seat.payout - seat.stake for seat in seats) - after.terms.left_behind
        moves.append(
            (HOUSE, escrow, short, "cover") if short > 0 else (escrow, HOUSE, -short, "loss")
        )
        reason = "refund" if after.terms.called_off else "payout"
        moves += [(escrow, _account(seat), seat.payout, reason) for seat in seats]
        moves.append((escrow, RAKE, rake, "rake"))
    return [Transfer(*move, after.id) for move in moves if move[2]]


def _account(seat: Seat) -> str:
    """The house stands behind a seat that no player holds."""
    return f"{PLAYER}{seat.holder}" if seat.is_player else HOUSE
