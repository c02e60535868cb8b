"""Claiming the win: whoever is left playing only stand-ins need not play the match out."""

from datetime import datetime
from typing import ClassVar

from parlour.hall.errors import Conflict
from parlour.hall.features import clocks
from parlour.hall.table import ending
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import PlayersCommand
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.requiring import match_in_play, seat_held_by
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND, to_datetime

GRACE = 120 * SECOND
"""Someone who is absent has this long to take their seat back."""


class Shown(Part, frozen=True):
    claim_from: datetime | None = None
    """From this time you may claim the win, since only stand-ins are left against you."""


class Claim(PlayersCommand, frozen=True):
    """Claim the win.

    It ends the match, once every other person has resigned or been absent for two minutes. Your
    own team does not count.
    """

    action: ClassVar[str] = "claim"

    def carry_out(self, changes: TableChanges) -> None:
        seat = seat_held_by(changes.table, self.holder)
        clocks.catch_up(changes)
        table = changes.table
        match, at = match_in_play(table), table.match_time(changes.now)
        if table.is_for_cash:
            raise Conflict(
                "cannot_claim",
                "A cash table has no winner to claim. Leave with your chips instead.",
            )
        if seat not in table.seats or (since := claim_from(table, seat)) is None:
            raise Conflict(
                "cannot_claim",
                "You can claim the win only when every other person has left the game.",
            )
        if at <= since:
            raise Conflict("cannot_claim", "Someone who is absent has two minutes to come back.")
        loser = _other_people(table, seat)[0]
        changes.play(table, "resign", at, match.resign(loser, at), loser)


def claim_from(table: Table, seat: int) -> datetime | None:
    """Gives the match time after which this seat may claim, if nobody comes back. None if never."""
    others, terms = _other_people(table, seat), table.terms
    if not others or any(not table.seats[each].bot for each in others) or table.is_for_cash:
        return None
    left = ending.who_left(table)
    if any(each not in left for each in others):
        return None
    was_removed = any(table.seats[each].holder in terms.removed for each in others)
    if was_removed and table.seat_of(terms.maker) in table.side_of(seat):
        return None  # Or a host could win by removing everyone else.
    since = clocks.Kept.of(table).stood_in_at
    waits = [since.get(each, 0) + GRACE for each in others if left[each] == "absent"]
    return to_datetime(max([table.created_at - SECOND, *waits]))


def _other_people(table: Table, seat: int) -> list[int]:
    """Gives the seats of the people whom this one plays against."""
    own = table.side_of(seat)
    return [number for number, each in table.seats.items() if each.holder and number not in own]


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    table, seat = update.table, viewer.seat
    if table.has_bots and table.status == "playing" and seat in table.seats:  # noqa: SIM102
        if not table.seats[seat].bot and (since := claim_from(table, seat)):
            picture["claim_from"] = since + update.shift


FEATURE = Feature(
    "claiming",
    shown=Shown,
    commands=(Claim,),
    show_own=_show_own,
    follows_play=lambda table: table.has_bots,
)
