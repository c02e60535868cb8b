"""What a table keeps for its chat: who is muted, and since when each player may hear."""

import hashlib
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from parlour.hall.features import rooms
from parlour.hall.table.changes import TableChanges, players_of
from parlour.hall.table.commands import Command
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer

_MOST_MUTED = 200


class Kept(Part, frozen=True):
    muted: dict[str, str] = {}
    """Their names, by the word that stands for them in the chat."""
    sat_at: dict[str, int] = {}
    """By holder, the revision at which a newcomer sat down. They hear nothing said before it."""


class Muted(Struct, frozen=True):
    """This is someone whom the host has muted."""

    speaker: str
    """The word that stands for them in the chat."""
    name: str
    """Their name."""


class Shown(Part, frozen=True):
    muted: list[Muted] = []
    """For the host alone: those who are muted."""


class Mute(rooms.RoomCommand, frozen=True):
    """The host mutes someone, or lets them talk again."""

    speaker: str
    name: str | None
    """None lets them talk again."""

    def carry_out(self, changes: TableChanges) -> None:
        self.require_the_host(changes.table)
        muted = [each for each in Kept.of(changes.table).muted.items() if each[0] != self.speaker]
        muted += [] if self.name is None else [(self.speaker, self.name)]
        changes.set(muted=dict(muted[-_MOST_MUTED:]))


def speaker_of(table: Table, holder: str) -> str:
    """Gives the word that stands for someone in one room's chat. It does not say who they are."""
    return speaker_in(rooms.id_of(table), holder)


def speaker_in(room_id: str, holder: str) -> str:
    return hashlib.sha256(f"{room_id} {holder}".encode()).hexdigest()[:12]


def _rename(table: Table, holder: str, name: str) -> dict[str, Any]:
    muted, speaker = Kept.of(table).muted, speaker_of(table, holder)
    return {"muted": muted | {speaker: name}} if speaker in muted else {}


def _limit(table: Table, viewer: Viewer) -> Viewer:
    muted = Kept.of(table).muted
    is_muted = muted and viewer.holder and speaker_of(table, viewer.holder) in muted
    return replace(viewer, may_talk=False) if is_muted else viewer


def _note_newcomers(changes: TableChanges, command: Command) -> None:
    table, before = changes.table, changes.stored
    if before is None or before.seats is table.seats:
        return
    known, heard_all = Kept.of(table).sat_at, {*players_of(before), before.terms.maker}
    hearers = {*players_of(table), table.terms.maker}  # A host hears, even with no seat.
    sat_at = {holder: at for holder, at in known.items() if holder in hearers}
    sat_at |= {holder: table.revision for holder in players_of(table) if holder not in heard_all}
    if sat_at != known:
        changes.amend(sat_at=sat_at)


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    if viewer.role == "host" and (muted := Kept.of(update.table).muted):
        picture["muted"] = [{"speaker": each, "name": name} for each, name in muted.items()]


FEATURE = Feature(
    "talking",
    kept=Kept,
    shown=Shown,
    commands=(Mute,),
    of_the_room=("muted",),
    limit=_limit,
    rename=_rename,
    after=_note_newcomers,
    show_own=_show_own,
)
