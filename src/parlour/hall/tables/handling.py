"""`handle`: a table, a command and a time go in, and the changes to commit come out."""

from typing import assert_never

from parlour.hall.errors import no_such_match, refusal_for
from parlour.hall.tables import commands, playing, seating, upkeep
from parlour.hall.tables.changes import Conditions, TableChanges
from parlour.hall.tables.commands import Command
from parlour.hall.tables.table import Table


def handle(table: Table | None, command: Command, now: int, conditions: Conditions) -> TableChanges:
    """`table` is None where there is no such match, and `now` is hall time.

    A command that is refused may still have steps, such as a deadline that passed before it.
    """
    changes = TableChanges(table, table, conditions, now)
    try:
        if table is not None and not isinstance(command, commands.Refresh):
            upkeep.park_or_resume(changes)
        _carry_out(command, changes)
        changes.table  # noqa: B018 (it refuses if there is still none)
    except Exception as error:
        changes.refusal = refusal_for(error, f"match {table.id}" if table else "a new match")
    return changes


def _carry_out(command: Command, changes: TableChanges) -> None:
    match command:
        case commands.MakeMove():
            if command.game not in (None, changes.table.game_name):
                raise no_such_match()
            seat = playing.seat_held_by(changes.table, command.holder)
            playing.move(changes, seat, command.move, command.key, command.seq)
        case commands.MakeBotMove():
            playing.move_for_a_bot(changes, command)
        case commands.Resign(holder):
            playing.resign(changes, holder)
        case commands.Wake():
            upkeep.wake(changes)
        case commands.Create():
            seating.create(changes, command)
        case commands.Sit(seat_taken, dealing):
            seating.sit(changes, seat_taken, dealing)
        case commands.AddBot():
            seating.add_bot(changes, command)
        case commands.Leave(holder):
            seating.leave(changes, holder)
        case commands.CallOff(why, revision):
            if revision in (None, changes.table.revision):
                seating.call_off(changes, why)
        case commands.OfferRematch(match_id):
            seating.offer_rematch(changes, match_id)
        case commands.Look() | commands.Refresh():
            pass
        case _:
            assert_never(command)
