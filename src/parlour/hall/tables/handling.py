"""`handle`: a table, a command and a time go in, and the changes to commit come out."""

from typing import assert_never

from msgspec.structs import replace

from parlour.engine import watchdog
from parlour.hall.errors import refusal_for
from parlour.hall.tables import (
    claiming,
    commands,
    hosting,
    leaving,
    playing,
    seating,
    timing,
    upkeep,
)
from parlour.hall.tables.changes import Conditions, Purses, TableChanges
from parlour.hall.tables.commands import Command
from parlour.hall.tables.requiring import seat_held_by
from parlour.hall.tables.table import Table


def handle(
    table: Table | None,
    command: Command,
    now: int,
    conditions: Conditions,
    purses: Purses | None = None,
) -> TableChanges:
    """`table` is None where there is no such match, and `now` is hall time.

    A command that is refused may still have steps, such as a deadline that passed before it.
    """
    changes = TableChanges(table, table, conditions, now, purses)
    try:
        _carry_out(command, changes)
        changes.table  # noqa: B018 (it refuses if there is still none)
    except BaseException as error:  # The rules may call `sys.exit`, or be interrupted.
        changes.refusal = refusal_for(error, _name_of(table, command))
    return changes


def _name_of(table: Table | None, command: Command) -> str:
    if table is not None:
        return f"{table.game_name} match {table.id}"
    if isinstance(command, commands.Once):
        command = command.command
    if isinstance(command, commands.Create):
        return f"the deal of {command.game} match {command.match_id}"
    return "a new match"


@watchdog.entry
def _carry_out(command: Command, changes: TableChanges) -> None:
    table = changes.latest
    if table and (table.status == "parked" or table.match is None):
        upkeep.park_or_resume(changes, command)
    match command:
        case commands.MakeMove():
            playing.move_for_a_person(changes, command)
        case commands.MakeBotMove():
            playing.move_for_a_bot(changes, command)
        case commands.Undo(holder, key, seq):
            playing.undo(changes, holder, key, seq)
        case commands.ComeBack(holder):
            seat = seat_held_by(changes.table, holder)
            if seat in changes.table.terms.away:
                timing.catch_up(changes)
            leaving.come_back(changes, seat)
        case commands.Claim(holder):
            claiming.claim(changes, holder)
        case commands.Resign(holder):
            playing.resign(changes, holder)
        case commands.Wake():
            upkeep.wake(changes)
        case commands.Park(seconds):
            upkeep.park(changes, seconds)
        case commands.Create():
            seating.create(changes, command)
        case commands.Sit():
            seating.sit(changes, command)
        case commands.AddBot():
            seating.add_bot(changes, command)
        case commands.Leave(holder):
            if changes.table.terms.maker_stands and changes.table.is_run_by(holder):
                hosting.close(changes)
            else:
                seating.leave(changes, holder)
        case (
            commands.Start()
            | commands.Remove()
            | commands.Lock()
            | commands.HandOver()
            | commands.Mute()
        ):
            hosting.carry_out(changes, command)
        case commands.CallOff(why, revision):
            if revision in (None, changes.table.revision):
                leaving.call_off(changes, why)
        case commands.OfferRematch(match_id, by):
            seating.offer_rematch(changes, match_id, by)
        case commands.CloseRematch(match_id, seated):
            seating.close_rematch(changes, match_id, seated)
        case commands.Once():
            _carry_out_once(command, changes)
        case commands.Look() | commands.Refresh() | commands.Resume():
            pass
        case _:
            assert_never(command)
    if changes.steps and changes.table.terms.former:
        seating.close_if_deserted(changes)
    if (
        table
        and changes.steps
        and (table.seats is not changes.table.seats or changes.table.terms.away)
    ):
        hosting.pass_on_if_gone(changes)


def _carry_out_once(once: commands.Once, changes: TableChanges) -> None:
    is_made_already = isinstance(once.command, commands.Create) and changes.latest is not None
    _carry_out(once.command, changes)
    if is_made_already:
        return  # That table is another request's doing.
    if not changes.steps:
        # Even so it is stored, since a repeat might have an effect once the table has changed.
        changes.note(changes.table, quiet=True)
    changes.receipts += (replace(once.receipt, match_id=changes.table.id),)
