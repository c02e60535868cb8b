"""A finished match's results, as the rows of a spreadsheet for its host."""

from collections.abc import Mapping
from typing import Any

from parlour.engine import Game, Text, look_up, say, watchdog
from parlour.hall import history
from parlour.hall.errors import Conflict, Forbidden, rules_failed
from parlour.hall.hall import Hall
from parlour.hall.table.ending import standings_at, why_last
from parlour.hall.table.table import Table
from parlour.hall.table.updates import AddressedEvents
from parlour.hall.table.viewer import Viewer

Columns = dict[str, Mapping[int, object]]


async def results_for(hall: Hall, table: Table, viewer: Viewer) -> list[list[object]]:
    """Gives a row of headings, and a row for each standing, with the game's own `report`."""
    if not viewer.has_all_marks:
        raise Forbidden("not_the_host", "Only the host who ran this table gets its results.")
    if table.result is None:
        raise Conflict("not_finished", "Only a match that was played out has results.")
    standings, more = standings_at(table), await _report_of(hall, table)
    if any(each.left for each in standings):
        more = {look_up("Left"): {each.seat: why_last(table, each) for each in standings}} | more
    if any(each.team for each in standings):
        more = {look_up("Team"): {each.seat: each.team for each in standings}} | more
    rows: list[list[object]] = [
        [*map(say, (Text("Rank"), Text("Name"), Text("Score"), Text("Won"))), *more]
    ]
    for each in standings:
        won = look_up("yes") if each.outcome == "won" else look_up("no")
        cells = [column.get(each.seat) for column in more.values()]
        rows.append([each.place, each.name, each.score, won, *cells])
    return rows


async def _report_of(hall: Hall, table: Table) -> Columns:
    if table.game is None or table.game.report is None:
        return {}
    events: AddressedEvents = []
    reached = 0
    while reached < table.seq:
        page, reached = await history.events_between(hall.database, table.id, reached, table.seq)
        events += page
    try:
        return _columns(table.game, events)
    except (Exception, SystemExit, watchdog.Runaway) as error:
        raise rules_failed(f"the report of {table.game_name} match {table.id}", error) from None


@watchdog.entry
def _columns(game: Game[Any], events: AddressedEvents) -> Columns:
    assert game.report is not None
    report = game.report([event for event, _ in events])
    return {
        str(say(heading)): {n: _said(x) for n, x in dict(cells).items()}
        for heading, cells in report.items()
    }


def _said(cell: object) -> object:
    return say(cell) if isinstance(cell, str) else cell
