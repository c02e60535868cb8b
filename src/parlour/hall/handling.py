"""`handle`: a table, a command and a time go in, and the changes to commit come out.

It is pure. It changes none of its input, reads no clock or database, and writes no log.
"""

import logging

from msgspec.structs import replace

from parlour.engine import watchdog
from parlour.hall.errors import RulesFailed, as_refusal, from_the_rules_of, no_such_match, report_of
from parlour.hall.features import FEATURES, following_players, upkeep
from parlour.hall.features.seating import Create
from parlour.hall.table.changes import Conditions, Purses, TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.table import Table
from parlour.store.receipts import Receipt

_FOLLOW_UPS = [each.after for each in FEATURES if each.after]


class Once(Command, frozen=True):
    """This command carries out another, and stores a receipt in the same commit."""

    command: Command
    receipt: Receipt

    def carry_out(self, changes: TableChanges) -> None:
        if isinstance(self.command, Create) and changes.latest is not None:
            return  # That table is another request's doing.
        self.command.carry_out(changes)
        if not changes.steps:
            # Even so it is stored, since a repeat might have an effect once the table has changed.
            changes.note(changes.table, quiet=True)
        changes.receipts += (replace(self.receipt, match_id=changes.table.id),)


def creation_in(command: Command) -> Create | None:
    inner = command.command if type(command) is Once else command
    return inner if type(inner) is Create else None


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
        if changes.latest is None:
            raise no_such_match()
    except BaseException as error:  # The rules may call `sys.exit`, or be interrupted.
        changes.refusal = as_refusal(error)
        if game := table.game_name if table else (new := creation_in(command)) and new.game:
            from_the_rules_of(game, changes.refusal)
        if isinstance(changes.refusal, RulesFailed) and changes.refusal is not error:
            changes.log(report_of(_name_of(table, command), error), logging.ERROR)
    return changes


@watchdog.entry
def _carry_out(command: Command, changes: TableChanges) -> None:
    table = changes.latest
    if table and (table.status == "parked" or table.match is None):
        upkeep.park_or_resume(changes, command)
        following_players.see_out_the_shut_out(changes)
    if table and table.terms.bots_rest and not command.is_unasked:
        upkeep.rouse(changes)
    command.carry_out(changes)
    if changes.steps and not (table and table.is_set_as(changes.latest)):
        for follow_up in _FOLLOW_UPS:
            follow_up(changes, command)


def _name_of(table: Table | None, command: Command) -> str:
    if table is not None:
        return f"{table.game_name} match {table.id}"
    new = creation_in(command)
    return f"the deal of {new.game} match {new.match_id}" if new else "a new match"
