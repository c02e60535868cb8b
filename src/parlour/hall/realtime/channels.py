"""Who may talk to whom at a table."""

import hashlib

from parlour.engine import watchdog
from parlour.engine.internal import channels_of
from parlour.hall.tables.table import Table
from parlour.hall.tables.updates import Update, is_hidden
from parlour.store.chat import Line

TABLE, PLAYERS, SPECTATORS = "table", "players", "spectators"


def has_chat(table: Table) -> bool:
    """A game that is not listed has pages and seats of its own."""
    return table.game is not None and table.game.listed and table.game.chat is not False


def speaker_of(table: Table, holder: str) -> str:
    """Stands for someone in one table's chat, and tells nothing of who they are."""
    return hashlib.sha256(f"{table.id} {holder}".encode()).hexdigest()[:12]


def is_muted(table: Table, holder: str | None) -> bool:
    return bool(table.terms.muted and holder and speaker_of(table, holder) in table.terms.muted)


@watchdog.entry
def open_to(update: Update, seat: int | None, is_host: bool) -> dict[str, str]:
    """The channels in which someone may talk now, each with its `Line.audience`."""
    table, match = update.table, update.table.match
    if table.game is None or not has_chat(table) or table.status == "parked":
        return {}
    if seat is None:
        onlookers = {SPECTATORS: SPECTATORS} if table.game.spectators else {}
        return {TABLE: PLAYERS} | onlookers if is_host else onlookers
    if table.game.chat is True or match is None or table.status != "playing":
        return {TABLE: PLAYERS}
    try:
        return {
            name: PLAYERS if seats is None else " ".join(f"{each:d}" for each in {seat, *seats})
            for name, seats in channels_of(match, seat).items()
        }
    except BaseException as error:
        raise update.fault(error, None) from None


def offered_to(update: Update, holder: str | None) -> list[str]:
    """The channels that a person is offered: none for a stranger, or the muted or removed."""
    table = update.table
    if holder is None or is_muted(table, holder) or holder in table.terms.removed:
        return []
    return [*open_to(update, table.seat_of(holder), table.is_run_by(holder))]


def hears(table: Table, holder: str | None, seat: int | None, line: Line) -> bool:
    """A host with no seat keeps order among both sides, and hears no game's secret channel."""
    if line.audience == SPECTATORS:
        return seat is None and not is_hidden(table, seat)
    if holder in table.terms.removed:
        return False
    if line.audience == PLAYERS:
        return seat is not None or table.is_run_by(holder)
    return str(seat) in line.audience.split()
