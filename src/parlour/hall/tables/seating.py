"""The steps of a table around its play: sitting down, the start, leaving and calling it off."""

import msgspec
from msgspec.structs import replace

from parlour.engine.messages import HOST
from parlour.engine.record import Record
from parlour.hall.errors import Refused, key_reused, not_your_seat
from parlour.hall.names import told_apart
from parlour.hall.tables import payouts, playing
from parlour.hall.tables.changes import TableChanges
from parlour.hall.tables.commands import AddBot, Create, Dealing, WhyCalledOff
from parlour.hall.tables.table import Table, Terms
from parlour.store.matches import Seat


def create(changes: TableChanges, command: Create) -> None:
    terms, seats, downtime = command.terms, command.seats, changes.conditions.downtime
    if changes.latest is not None:
        check_same_request(changes.latest, terms.asked_as)
        return
    terms = replace(terms, limited=True)
    staked: dict[int, Seat] = {}
    for number, seat in enumerate(seats):
        staked[number] = _seated(seat, staked, terms)
    # Match time starts level with the wall clock, whatever downtime came before.
    offset, created_at = -downtime, changes.now + downtime
    game = changes.conditions.games[command.game]
    table = Table(
        command.match_id, game.name, game, "open", terms, staked, created_at, changes.now, offset
    )
    _start_if_full(changes, table, 0 if seats else None, command.dealing)


def check_same_request(table: Table, digest: str | None) -> None:
    if table.terms.asked_as != digest:
        raise key_reused()


def sit(changes: TableChanges, seat: Seat, dealing: Dealing) -> None:
    table = changes.table
    if table.seat_of(seat.holder) is not None:
        return
    if table.status == "open":
        number = min(set(range(table.terms.seats)) - table.seats.keys())
        seats = {**table.seats, number: _seated(seat, table.seats, table.terms)}
        _start_if_full(changes, replace(table, seats=seats, active_at=changes.now), number, dealing)
        return
    if table.terms.called_off:
        raise Refused(409, "game_over", "This table has closed.")
    if table.game is None or table.game.join is None:
        raise Refused(409, "table_full", "Every seat at this table is taken.")
    playing.catch_up(changes)
    table = changes.table
    at = table.match_time(changes.now)
    before = playing.match_in_play(table)
    outcome = before.join(at)
    number = before.next_seat
    seats = {**table.seats, number: _named(seat, table.seats)}
    changes.play(replace(table, seats=seats), "join", at, outcome, number)


def add_bot(changes: TableChanges, command: AddBot) -> None:
    if command.taken not in (None, len(changes.table.seats)):
        return
    table = _open_table_of(changes, command.holder)
    if table.terms.stake:
        raise no_bots_for_chips()
    sit(changes, command.bot, command.dealing)


def no_bots_for_chips() -> Refused:
    return Refused(422, "bad_bots", "Bots have no chips, so they cannot sit at a staked table.")


def leave(changes: TableChanges, holder: str) -> None:
    table = _open_table_of(changes, holder)
    seats = {number: seat for number, seat in table.seats.items() if seat.holder != holder}
    changes.note(replace(table, seats=seats))
    if all(seat.bot for seat in seats.values()):
        call_off(changes, "abandoned")


def call_off(changes: TableChanges, why: WhyCalledOff) -> None:
    table = changes.table
    if table.status == "done":
        raise Refused(409, "game_over", "That match is over, and has been paid.")
    terms = replace(table.terms, called_off=why)
    changes.note(replace(table, status="done", terms=terms, seats=payouts.refunded(table.seats)))


def check_rematch(table: Table, holder: str) -> None:
    if table.seat_of(holder) in (None, HOST):
        raise not_your_seat()
    if table.status != "done":
        raise Refused(409, "not_finished", "A rematch follows a finished match.")


def offer_rematch(changes: TableChanges, match_id: str) -> None:
    table = changes.table
    if table.terms.rematch != match_id:
        changes.note(replace(table, terms=replace(table.terms, rematch=match_id)))


def _seated(seat: Seat, others: dict[int, Seat], terms: Terms) -> Seat:
    return replace(_named(seat, others), stake=terms.stake)


def _named(seat: Seat, others: dict[int, Seat]) -> Seat:
    """A second Hana is "Hana 2". A plugin names its own seats."""
    if not (seat.is_player or seat.bot):
        return seat
    return replace(seat, name=told_apart(seat.name, (each.name for each in others.values())))


def _open_table_of(changes: TableChanges, holder: str) -> Table:
    playing.seat_held_by(changes.table, holder)
    if changes.table.status != "open":
        raise Refused(409, "already_started", "This match has started.")
    return changes.table


def _start_if_full(changes: TableChanges, table: Table, seat: int | None, dealing: Dealing) -> None:
    if len(table.seats) < table.terms.seats:
        changes.note(table, seat)
        return
    if table.game is None:
        raise Refused(409, "parked", f"This server has no game called {table.game_name}.")
    at = table.match_time(changes.now)
    body = msgspec.json.encode(
        Record(
            game=table.game.name,
            version=table.game.version,
            seats=table.terms.seats,
            options=table.terms.options,
            house=dealing.house,
            seed=dealing.seed,
            started=at,
        )
    )
    # From what will be stored, so that a replay starts from exactly the same.
    outcome = next(msgspec.json.decode(body, type=Record).replay(table.game))
    changes.play(table, "start", at, outcome, seat, body, met=dealing.met)
