"""What a player is told on coming back to a match, and the way on to the next that waits."""

from typing import Any, NamedTuple

from litestar import Response, get
from litestar.params import FromQuery

from parlour.hall import history
from parlour.hall.table.feature import Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update, seen_by, undone_by
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND
from parlour.store import matches
from parlour.web.site.page_request import PageRequest

_AWAY = 120 * SECOND
"""Someone who moved more lately than this is taken to have been watching."""
_MOST_TOLD = 30


class Missed(NamedTuple):
    sentences: list[str]
    """Those of the latest events that the player may see, in order."""
    is_cut_short: bool


async def missed(request: PageRequest, now: Update, picture: Picture) -> Missed | None:
    """Gives what has happened since the player's last move, if they have been away."""
    table, seat, hall = now.table, picture["seat"], request.hall
    if seat not in table.seats or table.game is None or table.status != "playing":
        return None
    if len(table.seats) < 2 or table.is_large:
        return None
    last = await hall.database.read(matches.last_step_by(table.id, seat))
    if last is None or last[0] >= table.seq:
        return None
    if not table.has_a_long_clock and hall.time.now() - table.offset - last[1] < _AWAY:
        return None
    after = max(last[0], table.seq - history.PAGE)
    entries = await hall.database.read(matches.entries_after(table.id, after, table.seq - after))
    steps = {entry.seq: history.events_in(entry) for entry in entries}
    for step in [step for events in steps.values() for step in undone_by(events)]:
        steps.pop(step, None)
    events = seen_by([event for events in steps.values() for event in events], seat)
    try:
        sentences = request.site.boards.sentences(table.game, picture, events[-_MOST_TOLD:])
    except BaseException as error:  # A sentence may loop.
        raise now.fault(error, seat) from None
    return Missed(sentences, after > last[0] or len(events) > _MOST_TOLD)


def is_turn_of(table: Table, holder: str | None) -> bool:
    seat = Viewer.seat_at(table, holder)
    is_theirs = seat in table.seats and not table.seats[seat].has_given_up
    is_theirs = is_theirs and seat not in table.terms.leaving
    return is_theirs and table.status == "playing" and any(seat == x for _, x in table.awaited())


@get("/next", include_in_schema=False)
async def next_match(request: PageRequest, after: FromQuery[str] = "") -> Response[Any]:
    """Leads to the match that has waited longest for the player, other than the one `after`."""
    holder, most = await request.holder(), request.site.settings.unfinished_matches
    own = (
        await request.hall.listing.of_player(holder, "playing", None, None, most) if holder else []
    )
    waiting = [x.table for x in own if x.table.id != after and is_turn_of(x.table, holder)]
    if not waiting:
        return await request.page("lobby/nothing_waits.html")
    return request.go_to(f"/matches/{min(waiting, key=lambda table: table.active_at).id}")


ROUTES = [next_match]
