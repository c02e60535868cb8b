"""Who may talk to whom at a table."""

from collections.abc import Iterable, Mapping
from typing import Any

from parlour.engine import Game, Match, channels_of, side_of, watchdog
from parlour.hall.features import talking
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.chat import Line

TABLE, TEAM, PLAYERS, SPECTATORS = "table", "team", "players", "spectators"


def has_chat(table: Table) -> bool:
    """A game that is not listed has pages and seats of its own."""
    return table.game is not None and table.game.listed and table.game.chat is not False


@watchdog.entry
def open_to(update: Update, viewer: Viewer) -> dict[str, str]:
    """Gives the channels in which someone may talk now, each with its `Line.audience`."""
    table = update.table
    if not viewer.is_known or not viewer.may_talk or viewer.is_removed:
        return {}
    if table.game is None or not has_chat(table) or table.status == "parked":
        return {}
    match = table.match if table.status == "playing" else None
    try:
        return open_in(table.game, match, viewer.seat, viewer.is_host, viewer.has_spectators)
    except BaseException as error:
        raise update.fault(error, None) from None


def open_in(
    game: Game[Any], match: Match[Any] | None, seat: int | None, is_host: bool, has_spectators: bool
) -> dict[str, str]:
    """Gives the channels that a game opens to a seat. `match` is None unless it is in play."""
    if seat is None:
        onlookers = {SPECTATORS: SPECTATORS} if has_spectators else {}
        return {TABLE: PLAYERS} | onlookers if is_host else onlookers
    if match is None:
        return {TABLE: PLAYERS}
    channels: Mapping[str, Iterable[int] | None] = {TABLE: None}
    if game.chat is not True:
        channels = channels_of(match, seat)
    elif len(side := side_of(match.teams, seat)) > 1 and len(match.teams) > 1:
        channels = {TABLE: None, TEAM: side}
    return {
        name: PLAYERS if seats is None else " ".join(f"{n:d}" for n in sorted({seat, *seats}))
        for name, seats in channels.items()
    }


def hears(table: Table, viewer: Viewer, line: Line) -> bool:
    """A host with no seat keeps order among both sides, and hears no game's secret channel."""
    if line.audience == SPECTATORS:
        return viewer.seat is None and viewer.may_watch
    if line.audience == PLAYERS:
        sat_at = talking.Kept.of(table).sat_at.get(viewer.holder or "", 0)
        return viewer.is_at_the_table and line.revision >= sat_at
    return str(viewer.seat) in line.audience.split()
