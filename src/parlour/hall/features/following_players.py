"""A table follows what becomes of its players: a new name, a bar, or the end of their account."""

import logging

from msgspec.structs import replace

from parlour.engine import Runaway
from parlour.hall.errors import Refused, report_of, shut_out
from parlour.hall.features import rooms, upkeep
from parlour.hall.features.clocks import catch_up
from parlour.hall.features.hosting import heir_among
from parlour.hall.features.ratings import is_rated
from parlour.hall.names import told_apart
from parlour.hall.table import departures
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.feature import Feature
from parlour.hall.table.table import Table
from parlour.hall.table.viewer import Viewer


class Follow(Command, frozen=True):
    """This command brings a table into line with one player. A repeat does nothing."""

    is_unasked = True

    holder: str
    name: str
    is_shut_out: bool
    """Whether they must leave. They leave a parked match when it is resumed."""

    def carry_out(self, changes: TableChanges) -> None:
        before = changes.table
        table = renamed(before, self.holder, self.name)
        out = {*table.terms.shut_out} - {self.holder}
        if self.is_shut_out and _has_a_part(table, self.holder):
            out.add(self.holder)
        table = table.with_terms(shut_out=tuple(sorted(out)))
        if (table.seats, table.terms) != (before.seats, before.terms):
            changes.note(table)
        see_out_the_shut_out(changes)


def name_at(table: Table, holder: str, name: str) -> str:
    """Gives a player's name as this table has it, with a number if another here is called so."""
    others = [x.name for x in table.seats.values() if x.holder != holder]
    others += [x.name for x in table.terms.former if x.holder != holder]
    if table.terms.maker_stands and not table.is_run_by(holder):
        others.append(table.terms.maker_name)
    return told_apart(name, others)


def renamed(table: Table, holder: str, name: str) -> Table:
    """Gives a table in which a holder has this name, wherever it keeps one."""
    name, terms = name_at(table, holder, name), table.terms
    for rename in terms.renames:
        table = table.with_terms(**rename(table, holder, name))
    own = {x.seat for x in terms.former if x.holder == holder} - table.seats.keys()
    for number, seat in table.seats.items():
        if seat.holder == holder:
            own.add(number)
            table = table if seat.name == name else table.with_seat(number, name=name)
    return table.with_terms(
        former=tuple(replace(x, name=name) if x.holder == holder else x for x in terms.former),
        standings=tuple(replace(x, name=name) if x.seat in own else x for x in terms.standings),
        maker_name=name if table.is_run_by(holder) else terms.maker_name,
    )


def _has_a_part(table: Table, holder: str) -> bool:
    """A finished match counts, and so does its room, since another table may follow."""
    is_here = table.seat_of(holder) is not None or table.is_run_by(holder)
    return is_here or holder in rooms.Kept.of(table).members


def _is_the_host_of_a_waiting_room(table: Table, holder: str) -> bool:
    """Whether a match has ended, and its players would wait for this host to open another."""
    is_the_latest = table.status == "done" and not rooms.Kept.of(table).offer
    is_a_class = table.has_private_marks and table.is_a_party  # It ends with its teacher.
    return is_the_latest and table.is_run_by(holder) and not is_a_class


def _with_another_host(table: Table) -> Table:
    terms = table.terms
    gone = {terms.maker, *terms.shut_out, *rooms.kept_out_of(table)}
    staying = (x for x in table.seats.values() if x.is_player and not x.has_given_up)
    names = {x.holder: x.name for x in staying if x.holder and x.holder not in gone}
    heir = heir_among(table, names)
    keeps_marks = table.has_private_marks and table.status != "open"
    return table.with_terms(
        maker=heir,
        maker_name=names.get(heir or "", ""),
        maker_stands=False,
        marks_for=terms.marks_for or (terms.maker if keeps_marks else None),
    )


def see_out_the_shut_out(changes: TableChanges) -> None:
    """Makes those who are shut out leave, unless they have, or the match is parked."""
    for holder in changes.table.terms.shut_out:
        trial = replace(changes, steps=[], entries=[], met=None, receipts=(), log_lines=())
        try:
            _see_out(trial, holder)
        except Refused:
            raise
        except (Exception, SystemExit, Runaway) as error:
            # Rules that fail must not leave the others waiting for someone who cannot come.
            where = f"{changes.table.game_name} match {changes.table.id}"
            changes.log(report_of(where, error), logging.ERROR)
            departures.call_off(changes, "void")
        else:
            changes.extend(trial)
        if _is_the_host_of_a_waiting_room(changes.table, holder):
            changes.note(_with_another_host(changes.table))


def _see_out(changes: TableChanges, holder: str) -> None:
    """Does what the player's own leaving would, or in play their resigning."""
    table = changes.table
    if table.status not in ("open", "playing"):
        return
    if (seat := table.seat_of(holder)) is None:
        if table.is_run_by(holder):
            _do_without_the_host(changes)
    elif table.status == "open":
        departures.get_up(changes, seat)
    elif _plays_on(table, holder, seat):
        upkeep.rouse(changes)
        catch_up(changes)
        if _plays_on(table := changes.table, holder, seat):
            is_beaten = table.is_staked or is_rated(table)
            departures.step_away(changes, seat, table.match_time(changes.now), is_beaten)


def _plays_on(table: Table, holder: str, seat: int) -> bool:
    is_seated = table.status == "playing" and table.match is not None and seat in table.seats
    return is_seated and not (table.seats[seat].has_given_up or departures.has_left(table, holder))


def _do_without_the_host(changes: TableChanges) -> None:
    """A match for chips or ratings is played to its end, so then another player hosts it."""
    table = changes.table
    must_end = table.status == "playing" and (table.is_staked or is_rated(table))
    if table.terms.maker_stands and not must_end:
        departures.call_off(changes, "void")
    else:
        changes.note(_with_another_host(table))


def _limit(table: Table, viewer: Viewer) -> Viewer:
    if viewer.holder not in table.terms.shut_out:
        return viewer
    refusal = shut_out()
    return replace(viewer, may_talk=False, why_not_sit=(refusal.code, refusal.detail))


FEATURE = Feature("following_players", commands=(Follow,), limit=_limit)
