"""What a table's host can do: start it, remove a player, lock it, mute, and hand it over."""

from typing import assert_never

from msgspec.structs import replace

from parlour.hall.errors import Refused
from parlour.hall.tables import leaving, seating, timing
from parlour.hall.tables.changes import TableChanges
from parlour.hall.tables.commands import HandOver, HostsCommand, Lock, Mute, Remove, Start
from parlour.hall.tables.requiring import match_in_play
from parlour.hall.tables.table import Table
from parlour.hall.tables.viewer import Viewer
from parlour.store.matches import Seat

_MOST_NOTED = 200


def carry_out(changes: TableChanges, command: HostsCommand) -> None:
    table = changes.table
    Viewer.of(table, command.holder).require_host()
    match command:
        case Start(_, dealing):
            seating.start_now(changes, dealing)
        case Remove(_, seat, name):
            _remove(changes, seat, name)
        case Lock(_, locked):
            _set(changes, locked=locked)
        case HandOver(_, seat, name):
            if not _is_playing(table, seat, heir := _seat_at(table, seat, name)):
                raise Refused(409, "no_such_player", "Only a person who is playing can host.")
            _set(changes, maker=heir.holder, maker_name=heir.name, maker_stands=False)
        case Mute(_, speaker, name):
            muted = [each for each in table.terms.muted.items() if each[0] != speaker]
            muted += [] if name is None else [(speaker, name)]
            _set(changes, muted=dict(muted[-_MOST_NOTED:]))
        case _:
            assert_never(command)


def why_nobody_can_be_removed(table: Table) -> str | None:
    """A host must not win chips or a rating by throwing out whoever is ahead."""
    if table.status == "open":
        return None
    if table.is_staked or table.is_rated:
        return "Nobody can be removed in play where chips or ratings are at stake."
    if len(table.seats) <= 2 and not (table.game and table.game.leave):
        return "Nobody can be removed in play where the match could not go on without them."
    return None


def _remove(changes: TableChanges, number: int, name: str | None) -> None:
    if changes.table.status != "open":
        timing.catch_up(changes)
        match_in_play(changes.table)
    table = changes.table
    seat = _seat_at(table, number, name)
    if why := why_nobody_can_be_removed(table):
        raise Refused(409, "cannot_remove", why)
    if table.is_run_by(seat.holder):
        raise Refused(409, "cannot_remove", "You are the host. Leave the table instead.")
    if table.status == "open":
        seating.get_up(changes, number)
    elif seat.holder or (table.game and table.game.leave):
        if not seat.has_given_up:
            _see_out(changes, number)
    else:
        raise Refused(409, "cannot_remove", "This game has no way to free a bot's seat in play.")
    _set(changes, removed=_removed_with(table, seat))


def _removed_with(table: Table, seat: Seat) -> tuple[str, ...]:
    removed = table.terms.removed
    if seat.holder is None or seat.holder in removed:
        return removed
    return (*removed, seat.holder)[-_MOST_NOTED:]


def _see_out(changes: TableChanges, seat: int) -> None:
    """Takes a seat out of play, unless that would end the match or leave it stuck."""
    table = changes.table
    match, at = match_in_play(table), table.match_time(changes.now)
    # The step may end the match, and then its standings must know of the removal.
    terms = replace(table.terms, removed=_removed_with(table, table.seats[seat]))
    trial = replace(changes, latest=replace(table, terms=terms), steps=[], entries=[], met=None)
    leaving.give_up(trial, seat, at)
    if (result := trial.table.result) and result.winners:
        raise Refused(409, "cannot_remove", "The match would end, and nobody may win by a removal.")
    if match.game.leave is None and any(
        not (request.deadline or match.legal(request.seat)) for request in match.waiting
    ):
        detail = "No bot can play this game, so it could not go on without them."
        raise Refused(409, "cannot_remove", detail)
    changes.extend(trial)


def close(changes: TableChanges) -> None:
    """A host with no seat leaves, and the table goes with them."""
    table = changes.table
    if table.status not in ("open", "done") and (table.is_staked or table.is_rated):
        detail = "A match for chips or ratings is played to its end. You can hand it over."
        raise Refused(409, "already_started", detail)
    if table.status != "done":
        leaving.call_off(changes, "void")


def pass_on_if_gone(changes: TableChanges) -> None:
    """When a host gives up their seat, the first person who still has one takes over."""
    table, terms = changes.table, changes.table.terms
    if terms.maker_stands and table.seat_of(terms.maker) is not None:
        # Or a repeat of their leaving would close the table.
        changes.amend(replace(terms, maker_stands=False))
    if terms.maker and not terms.maker_stands and table.status != "done":
        staying = [seat for number, seat in table.seats.items() if _is_playing(table, number, seat)]
        if all(seat.holder != terms.maker for seat in staying):
            heir = staying[0] if staying else Seat(None, "")
            changes.amend(replace(terms, maker=heir.holder, maker_name=heir.name))


def _is_playing(table: Table, number: int, seat: Seat) -> bool:
    return bool(seat.holder) and not seat.has_given_up and number not in table.terms.away


def _seat_at(table: Table, number: int, name: str | None) -> Seat:
    seat = table.seats.get(number)
    if seat is None or name not in (None, seat.name):
        raise Refused(409, "no_such_player", "That player is not at this table.")
    return seat


def _set(changes: TableChanges, **fields: object) -> None:
    table = changes.table
    if (terms := replace(table.terms, **fields)) != table.terms:
        changes.note(replace(table, terms=terms))
