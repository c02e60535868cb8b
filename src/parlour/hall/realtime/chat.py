"""Chat at tables. It is stored apart from matches, so a line is no step and saves nothing."""

import asyncio
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

from msgspec import Struct

from parlour.engine import Text
from parlour.hall.errors import (
    Conflict,
    Forbidden,
    Invalid,
    Refused,
    busy,
    check_key,
    key_reused,
    log,
    log_outage,
)
from parlour.hall.features.talking import speaker_of
from parlour.hall.ids import Ids
from parlour.hall.limits import RateLimit
from parlour.hall.meter.visits import SharedLock, start_unmetered
from parlour.hall.realtime import channels
from parlour.hall.settings import Settings
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import to_datetime
from parlour.store import chat
from parlour.store.chat import Line
from parlour.store.database import Database, Duplicate, Unavailable
from parlour.store.players import Player

LONGEST_LINE = 500
_KEPT = 200
"""Lines of each channel."""
_BY_ONE, _IN_A_CHANNEL = 20, 300
"""Lines a minute."""
_MOST_TRIES = 20
_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")

Listener = Callable[[Line], None]


class _Room(Struct):
    """Those who listen to one table's chat on this server."""

    told: int
    """The number of the last line that they were given."""
    listeners: list[Listener] = []
    has_news: bool = False
    telling: asyncio.Task[None] | None = None


def as_shown(line: Line) -> dict[str, Any]:
    names = ("id", "speaker", "name", "seat", "channel", "text")
    return {name: getattr(line, name) for name in names} | {"at": to_datetime(line.at)}


class Chat:
    def __init__(self, database: Database, settings: Settings, ids: Ids) -> None:
        self._database, self._ids = database, ids
        self._rooms: dict[str, _Room] = {}
        self._writing: WeakValueDictionary[str, SharedLock] = WeakValueDictionary()
        unlimited = settings.unlimited
        self._by_one = RateLimit(_BY_ONE, "messages by one person", unlimited=unlimited)
        self._by_all = RateLimit(_IN_A_CHANNEL, "messages in one chat", unlimited=unlimited)

    async def say(
        self, now: Update, player: Player, text: str, channel: str | None, key: str | None
    ) -> Line:
        """With no `channel`, in the first that is open. A repeated `key` says it once."""
        check_key(key)
        table, text = now.table, text.strip()
        if not 0 < len(text) <= LONGEST_LINE or _NOT_TEXT.search(text):
            raise Invalid(
                "bad_text", Text("A message has 1 to {n} characters of text.", n=LONGEST_LINE)
            )
        line_id = self._ids.derived("chat", table.id, player.id, key or secrets.token_hex())
        try:
            stored = await self._store(table.id, self._line(now, player, text, channel, line_id))
        except Refused:
            # A line that was said stays a success, though its channel has closed since.
            earlier = await self._database.read(chat.with_id(table.id, line_id)) if key else None
            if earlier is None:
                raise
            stored = earlier
        if stored.text != text:
            raise key_reused()
        self.look_for_news([table.id])
        return stored

    def _line(self, now: Update, player: Player, text: str, channel: str | None, id: str) -> Line:
        table, viewer = now.table, Viewer.of(now.table, player.id)
        viewer.require_following()
        viewer.refuse_if_removed()
        if not viewer.may_talk:
            raise Forbidden("muted", "The host has muted you at this table.")
        open_now, seat = channels.open_to(now, viewer), viewer.seat
        if (channel := channel or next(iter(open_now), "")) not in open_now:
            raise Forbidden("chat_closed", "You cannot talk there just now.")
        self._by_one.spend(player.id)
        # By audience too, so that no refusal tells of talk that this person cannot hear.
        self._by_all.spend(f"{table.id} {channel} {open_now[channel]}")
        return Line(
            0,
            id,
            now.wall(),
            speaker_of(table, player.id),
            table.seats[seat].name if seat in table.seats else player.name,
            seat,
            channel,
            open_now[channel],
            text,
            table.revision,
        )

    async def _store(self, match_id: str, line: Line) -> Line:
        async with self._writing.setdefault(match_id, SharedLock()):
            for _ in range(_MOST_TRIES):
                with suppress(Duplicate):
                    return await self._database.write(chat.add(match_id, line, _KEPT))
        raise busy()

    async def heard_by(self, table: Table, viewer: Viewer) -> list[Line]:
        """Oldest first."""
        viewer.require_following()
        lines = await self._database.read(chat.lines_after(table.id, 0))
        return [line for line in lines if channels.hears(table, viewer, line)]

    async def name_of(self, table: Table, viewer: Viewer, speaker: str) -> str:
        """Looks only among the lines that the viewer heard, or it would tell of the others."""
        for line in await self.heard_by(table, viewer):
            if line.speaker == speaker:
                return line.name
        raise Conflict("no_such_player", "You have heard nobody like that at this table.")

    async def last_number(self, match_id: str) -> int:
        room = self._rooms.get(match_id)
        return room.told if room else await self._database.read(chat.last_number(match_id))

    @contextmanager
    def listening(self, match_id: str, after: int, listener: Listener) -> Iterator[None]:
        """`listener` is given each line from now on, and must itself ask who `hears` it."""
        is_first = match_id not in self._rooms
        room = self._rooms.setdefault(match_id, _Room(after))
        room.listeners.append(listener)
        if is_first:
            self.look_for_news([match_id])
        try:
            yield
        finally:
            room.listeners.remove(listener)
            if not room.listeners:
                del self._rooms[match_id]

    def look_for_news(self, match_ids: Iterable[str] | None) -> None:
        """None stands for every table."""
        for match_id in self._rooms if match_ids is None else match_ids:
            if room := self._rooms.get(match_id):
                room.has_news = True
                room.telling = room.telling or start_unmetered(self._tell(match_id, room))

    async def _tell(self, match_id: str, room: _Room) -> None:
        """Lines are read back, whichever server wrote them, so that all hear one order."""
        try:
            while room.has_news and room.listeners:
                room.has_news = False
                try:
                    lines = await self._database.read(chat.lines_after(match_id, room.told))
                except Unavailable as error:
                    log_outage(error)
                    room.has_news, lines = True, []
                    await asyncio.sleep(1)
                for line in lines:
                    room.told = line.number
                    for listener in [*room.listeners]:
                        listener(line)
        except Exception:
            log.exception("The chat of match %s could not be passed on.", match_id)
        finally:
            room.telling = None
