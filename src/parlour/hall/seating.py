"""The steps of a table around its play: sitting down, the start, leaving and calling it off."""

import secrets
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine.game import Game
from parlour.engine.messages import HOST
from parlour.engine.record import Record
from parlour.hall import payouts, playing
from parlour.hall.draft import Draft, Met
from parlour.hall.errors import Refused, not_your_seat
from parlour.hall.table import Table, Terms
from parlour.store.matches import Seat


class Dealing(Struct, frozen=True):
    """The house's input, made ready in case this request fills the table."""

    house: Any = None
    met: Met = {}


def create(
    draft: Draft, match_id: str, game: Game[Any], terms: Terms, seats: list[Seat], dealing: Dealing
) -> None:
    """Does nothing if the match exists already."""
    if draft.latest is not None:
        return
    staked: dict[int, Seat] = {}
    for number, seat in enumerate(seats):
        staked[number] = _seated(seat, staked, terms)
    # Match time starts level with the wall clock, whatever downtime came before.
    offset, created_at = -draft.downtime, draft.now + draft.downtime
    table = Table(match_id, game.name, game, "open", terms, staked, created_at, draft.now, offset)
    _start_if_full(draft, table, 0 if seats else None, dealing)


def sit(draft: Draft, seat: Seat, dealing: Dealing) -> None:
    table = draft.table
    if table.seat_of(seat.holder) is not None:
        return
    if table.status == "open":
        number = min(set(range(table.terms.seats)) - table.seats.keys())
        seats = {**table.seats, number: _seated(seat, table.seats, table.terms)}
        _start_if_full(draft, replace(table, seats=seats, active_at=draft.now), number, dealing)
        return
    if table.terms.called_off:
        raise Refused(409, "game_over", "This table has closed.")
    if table.game is None or table.game.join is None:
        raise Refused(409, "table_full", "Every seat at this table is taken.")
    playing.catch_up(draft)
    table = draft.table
    at = table.match_time(draft.now)
    before = playing.match_in_play(table)
    outcome = before.join(at)
    number = before.next_seat
    draft.play(replace(table, seats={**table.seats, number: seat}), "join", at, outcome, number)


def add_bot(draft: Draft, holder: str, bot: Seat, dealing: Dealing, taken: int | None) -> None:
    """With `taken`, only while that many seats are, so that a repeat seats no second bot."""
    if taken is not None and taken != len(draft.table.seats):
        return
    table = _open_table_of(draft, holder)
    if table.terms.stake:
        raise no_bots_for_chips()
    sit(draft, bot, dealing)


def no_bots_for_chips() -> Refused:
    return Refused(422, "bad_bots", "Bots have no chips, so they cannot sit at a staked table.")


def leave(draft: Draft, holder: str) -> None:
    table = _open_table_of(draft, holder)
    seats = {number: seat for number, seat in table.seats.items() if seat.holder != holder}
    draft.note(replace(table, seats=seats))
    if all(seat.bot for seat in seats.values()):
        call_off(draft, "abandoned")


def call_off(draft: Draft, why: Literal["void", "expired", "abandoned"]) -> None:
    """Ends a match with no result, and gives every stake back."""
    table = draft.table
    if table.status == "done":
        raise Refused(409, "game_over", "That match is over, and has been paid.")
    terms = replace(table.terms, called_off=why)
    draft.note(replace(table, status="done", terms=terms, seats=payouts.refunded(table.seats)))


def check_rematch(table: Table, holder: str) -> None:
    if table.seat_of(holder) in (None, HOST):
        raise not_your_seat()
    if table.status != "done":
        raise Refused(409, "not_finished", "A rematch follows a finished match.")


def offer_rematch(draft: Draft, match_id: str) -> None:
    table = draft.table
    if table.terms.rematch != match_id:
        draft.note(replace(table, terms=replace(table.terms, rematch=match_id)))


def _seated(seat: Seat, others: dict[int, Seat], terms: Terms) -> Seat:
    twins = sum(each.bot == seat.bot for each in others.values()) if seat.bot else 0
    return replace(seat, stake=terms.stake, name=f"{seat.name} {twins + 1}" if twins else seat.name)


def _open_table_of(draft: Draft, holder: str) -> Table:
    playing.seat_held_by(draft.table, holder)
    if draft.table.status != "open":
        raise Refused(409, "already_started", "This match has started.")
    return draft.table


def _start_if_full(draft: Draft, table: Table, seat: int | None, dealing: Dealing) -> None:
    if len(table.seats) < table.terms.seats:
        draft.note(table, seat)
        return
    if table.game is None:
        raise Refused(409, "parked", table.why_unfit)
    at = table.match_time(draft.now)
    body = msgspec.json.encode(
        Record(
            game=table.game.name,
            version=table.game.version,
            seats=table.terms.seats,
            options=table.terms.options,
            house=dealing.house,
            seed=secrets.token_hex(32),
            started=at,
        )
    )
    # From what will be stored, so that a replay starts from exactly the same.
    outcome = next(msgspec.json.decode(body, type=Record).replay(table.game))
    draft.play(table, "start", at, outcome, seat, body, met=dealing.met)
