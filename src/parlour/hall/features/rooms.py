"""A room is a series of tables for the same people, which lasts a whole evening.

A room has no row of its own. Its latest table holds what belongs to it, hands that on to the next,
and keeps the last few tables informed. `lobby.rooms` opens the tables.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from parlour.hall.errors import Conflict
from parlour.hall.table import marks
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command, PlayersCommand
from parlour.hall.table.ending import standings_at
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import MOST_NAMED, Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer

_MOST_MEMBERS = 500
_MOST_KEPT_OUT = 200
_MOST_INFORMED = 3
"""So many earlier tables are told of a new one, for the phones that sat a game out."""


class Member(Struct, frozen=True):
    """A `Member` is one line of a room's tally."""

    name: str
    """Their name at the last table where they played."""
    played: int
    """How many of the room's matches they have played to a result."""
    won: int
    """How many of those they won."""


class Offer(Struct, frozen=True):
    """An offer is what an earlier table knows of its room's latest one."""

    match_id: str
    version: tuple[int, int]
    """That table's number in the room, and its revision. Older news is ignored."""
    game: str
    stake: int
    by: str | None
    """The holder who opened it."""
    by_name: str
    playing: tuple[str, ...] | None
    """Who is at it, once it can be joined no more. When it has ended, nobody is."""


class Kept(Part, frozen=True):
    room: str | None = None
    """The id of the room's first table, unless this is it."""
    number: int = 0
    """How many of the room's tables came before this one."""
    follows: tuple[str, ...] = ()
    """The earlier tables that this one keeps informed, the latest last."""
    members: dict[str, Member] = {}
    """Those who were at the earlier tables, by `Seat.who`."""
    kept_out: tuple[str, ...] = ()
    """Those who were removed from the room after this match had ended."""
    next: str | None = None
    offer: Offer | None = None


class Shown(Part, frozen=True):
    next: str | None = None
    """The id of the room's next match, if you are in the room."""
    tally: list[Member] = []
    """Between a room's matches: the twelve who have won the most of them, the best first."""


class MovedOn(Conflict):
    """A command for the room came to a table that is not its latest. Send it there."""


class RoomCommand(PlayersCommand, frozen=True):
    """The host sends this command, and it holds for all of the room's tables from then on."""

    def require_the_host(self, table: Table) -> None:
        if Kept.of(table).offer:
            raise MovedOn("moved_on", "This room has gone on to another table.")
        Viewer.of(table, self.holder).require_host()

    def passed_on(self, earlier: Table, latest: Table) -> Command:
        """Gives the command that does the same at the room's latest table."""
        return self


class Inform(Command, frozen=True):
    """This command tells a finished table what has become of its room."""

    is_unasked = True

    offer: Offer
    terms: dict[str, Any]
    """The room's own terms, as its latest table has them."""

    def carry_out(self, changes: TableChanges) -> None:
        kept, offer = Kept.of(changes.table), self.offer
        if known := kept.offer:
            if offer.version < known.version:
                return
            offer = known if replace(offer, version=known.version) == known else offer
        changes.set(offer=offer, next=kept.next or offer.match_id, **self.terms)


def offer_of(table: Table) -> Offer:
    terms, holders = table.terms, tuple(x.holder for x in table.seats.values() if x.holder)
    playing: tuple[str, ...] | None = (*holders, *filter(None, [terms.maker]))
    if table.status == "done":
        playing = ()
    elif table.status == "open" or table.free_seats:
        playing = None
    version = Kept.of(table).number, table.revision
    name = Kept.of(table).members.get(terms.made_by or "")
    by_name = name.name if name else terms.maker_name
    return Offer(table.id, version, table.game_name, terms.stake, terms.made_by, by_name, playing)


def id_of(table: Table) -> str:
    return Kept.of(table).room or table.id


def kept_out_of(table: Table) -> tuple[str, ...]:
    """Gives all who may not come to the room's next table."""
    return tuple(dict.fromkeys((*table.terms.removed, *Kept.of(table).kept_out)))[-_MOST_KEPT_OUT:]


def handed_on(latest: Table, asked_at: Table, has_ended: bool) -> dict[str, Any]:
    """Gives this feature's terms for the table that follows. A room that ended has a new tally."""
    kept, removed = Kept.of(latest), kept_out_of(latest)
    members = {
        who: replace(each, played=0, won=0) if has_ended else each
        for who, each in members_of(latest).items()
        if who not in removed
    }
    follows = [each for each in kept.follows if each != asked_at.id and len(members) > 1]
    return {
        "room": id_of(latest),
        "number": kept.number + 1,
        "follows": tuple(dict.fromkeys([*follows, asked_at.id, latest.id]))[-_MOST_INFORMED:],
        "members": dict([*members.items()][-_MOST_MEMBERS:]),
        "removed": removed,
        "shut_out": tuple(who for who in latest.terms.shut_out if who in members),
    }


def members_of(table: Table) -> dict[str, Member]:
    """Gives everyone who has been in the room, with this match counted if it has a result."""
    members, terms = dict(Kept.of(table).members), table.terms
    outcomes = {each.seat: each.outcome for each in standings_at(table)}
    # The tally must not tell what a class's marks keep back.
    hidden = marks.hidden_from(table, Viewer.of(table, None))
    seats = {x.holder or x.name: (x.seat, x.name) for x in terms.former}
    seats |= {x.who: (number, x.name) for number, x in table.seats.items()}
    for who, (seat, name) in seats.items():
        before = members.pop(who, Member(name, 0, 0))
        has_won = outcomes.get(seat) == "won" and seat not in hidden
        members[who] = Member(
            name, before.played + (table.result is not None), before.won + has_won
        )
    if terms.maker and terms.maker not in members:
        members[terms.maker] = Member(terms.maker_name, 0, 0)
    return members


def _limit(table: Table, viewer: Viewer) -> Viewer:
    kept = Kept.of(table)
    if viewer.holder in kept.kept_out:
        return replace(viewer, is_in_the_room=False, may_talk=False)
    if not viewer.is_in_the_room and viewer.holder in kept.members and not viewer.is_removed:
        return replace(viewer, is_in_the_room=True)
    return viewer


def _rename(table: Table, holder: str, name: str) -> dict[str, Any]:
    members, offer = Kept.of(table).members, Kept.of(table).offer
    if holder in members:
        members = members | {holder: replace(members[holder], name=name)}
    # An offer that a release stored may have a name and no holder.
    names = {x.name for x in table.seats.values() if x.holder == holder}
    if offer and (offer.by == holder if offer.by else offer.by_name in names):
        offer = replace(offer, by_name=name)
    return {"members": members, "offer": offer}


def _show(update: Update, picture: Picture) -> None:
    table = update.table
    if Kept.of(table).number and table.status in ("open", "done"):
        gone = kept_out_of(table)
        lines = [x for who, x in members_of(table).items() if x.played and who not in gone]
        lines.sort(key=lambda each: (-each.won, each.played, each.name))
        if lines:
            picture["tally"] = lines[:MOST_NAMED]


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    if viewer.is_in_the_room and (following := Kept.of(update.table).next):
        picture["next"] = following


FEATURE = Feature(
    "rooms",
    kept=Kept,
    shown=Shown,
    commands=(Inform,),
    limit=_limit,
    rename=_rename,
    show=_show,
    show_own=_show_own,
)
