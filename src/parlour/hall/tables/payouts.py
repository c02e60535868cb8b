"""Turns what the rules say of stakes and payouts into seats' records and ledger transfers."""

from typing import Any

from msgspec.structs import replace

from parlour.engine.chips import Result
from parlour.engine.match import Match
from parlour.flows.errors import FlowError
from parlour.hall.tables.table import Table
from parlour.store.ledger import ESCROW, HOUSE, MOST_CHIPS, PLAYER, RAKE, Transfer
from parlour.store.matches import Outcome, Seat


def seats_after(seats: dict[int, Seat], match: Match[Any]) -> dict[int, Seat]:
    after = {}
    result = match.result
    for number in match.seats:
        seat = seats[number]
        if (stake := match.stakes.get(number, 0)) != seat.stake:
            seat = replace(seat, stake=stake)
        if result is not None:
            outcome: Outcome = "won" if number in result.winners else "lost"
            if not result.winners and len(match.seats) > 1:
                outcome = "drawn"
            payout = payout_to(seat, number, result)
            seat = replace(seat, outcome=seat.outcome or outcome, payout=payout)
        if max(seat.stake, seat.payout, result.rake if result else 0) > MOST_CHIPS:
            raise FlowError(f"A stake, a payout or a rake may be at most {MOST_CHIPS:,} chips.")
        after[number] = seat
    return after


def payout_to(seat: Seat, number: int, result: Result) -> int:
    """Whoever resigned has lost their stake: what the bot in their seat wins is the house's."""
    return 0 if seat.bot and seat.holder else result.payouts.get(number, 0)


def refunded(seats: dict[int, Seat]) -> dict[int, Seat]:
    return {n: replace(seat, outcome="void", payout=seat.stake) for n, seat in seats.items()}


def transfers(before: Table | None, after: Table) -> list[Transfer]:
    """What one step owes, worked out from the seats alone, so that no step can forget it."""
    old = before.seats if before else {}
    if old is after.seats:
        return []
    escrow = ESCROW + after.id
    moves: list[tuple[str, str, int, str]] = []
    for number in sorted(old.keys() | after.seats.keys()):
        was, now = old.get(number), after.seats.get(number)
        if now is not None:
            moves.append((_account(now), escrow, now.stake - (was.stake if was else 0), "stake"))
        elif was is not None:
            moves.append((escrow, _account(was), was.stake, "refund"))
    if after.status == "done" and (before is None or before.status != "done"):
        seats = after.seats.values()
        rake = after.result.rake if after.result else 0
        short = rake + sum(seat.payout - seat.stake for seat in seats)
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
