"""A program's socket: moves in, and one update out for each committed step."""

from contextlib import ExitStack
from functools import partial
from typing import cast

from parlour.engine import READER, Reader, as_json, reading
from parlour.hall import history
from parlour.hall.errors import Forbidden, Refused, not_your_seat
from parlour.hall.features.moves import MakeMove
from parlour.hall.pictures import events_for, picture_of
from parlour.hall.realtime.channels import hears
from parlour.hall.realtime.chat import as_shown
from parlour.hall.table import marks
from parlour.hall.table.feature import Picture
from parlour.hall.table.table import Table
from parlour.hall.table.updates import AddressedEvents, Update
from parlour.hall.table.viewer import Viewer
from parlour.store.chat import Line
from parlour.web.live.messages import Hello, MoveMessage, key_in, read_message
from parlour.web.transport import bodies
from parlour.web.transport.sockets import Socket

_MOST_IN_FLIGHT = 256
_MOST_CATCH_UP = 5000


class ProgramSocket:
    """A client's socket on one match. It is sent every step, and none is skipped."""

    def __init__(self, socket: Socket, match_id: str, holder: str | None) -> None:
        self.socket, self.match_id, self.holder = socket, match_id, holder
        self.hall, self.by_player = socket.site.hall, socket.site.by_player
        self.is_greeted = False
        self.in_flight = 0
        self._known: tuple[object, object, str, Viewer] | None = None

    async def run(self, hello: Hello) -> None:
        chat = self.hall.chat
        last_line = await chat.last_number(self.match_id) if hello.chat else 0
        # Steps may commit while the first update is being made ready.
        early: list[Update] = []
        watch, first = await self.hall.watch(
            self.match_id, early.append, self.holder, self.on_presence
        )
        with ExitStack() as stack:
            stack.callback(watch.close)
            self.socket.read_as(self.reader_at(first.table).within(first.table.game_name))
            self.pictures = self.hall.audience.pictures(self.match_id)
            self.viewer_at(first.table).require_following()
            await self.greet(first.with_events(await self.missed(first, hello.after)))
            while early:
                self.send(early.pop(0))
            watch.watcher, self.is_greeted = self.send, True
            del first
            if hello.chat:
                stack.enter_context(chat.listening(self.match_id, last_line, self.on_line))
            await self.socket.listen(self.on_message)

    def reader_at(self, table: Table) -> Reader:
        return self.socket.reader

    def viewer_at(self, table: Table) -> Viewer:
        """Who this client is at the table. The answer is kept, as most steps leave it alone."""
        if self._known is not None:
            seats, terms, status, viewer = self._known
            if table.seats is seats and table.terms is terms and table.status == status:
                return viewer
        viewer = Viewer.of(table, self.holder)
        self._known = table.seats, table.terms, table.status, viewer
        self.socket.in_crowd = not viewer.is_at_the_table
        return viewer

    async def missed(self, now: Update, after: int | None) -> AddressedEvents:
        last = now.table.seq
        reached = last if after is None else max(after, last - _MOST_CATCH_UP)
        missed: AddressedEvents = []
        while reached < last:
            page, reached = await history.events_between(
                self.hall.database, self.match_id, reached, last
            )
            missed += page
        return missed

    async def greet(self, update: Update) -> None:
        self.send(update)

    def on_presence(self) -> None:
        """Is called when someone comes or goes. A program is not told of that."""

    def on_line(self, line: Line) -> None:
        if latest := self.hall.audience.latest(self.match_id):
            table = latest.table
            if hears(table, self.viewer_at(table), line):
                self.socket.post(as_json({"type": "chat"} | as_shown(line)))

    def send(self, update: Update) -> None:
        try:
            if (reader := self.socket.reader) is READER.get():
                self.socket.post(self.message(update))
            else:
                with reading(reader):
                    self.socket.post(self.message(update))
        except Forbidden as refusal:
            self.socket.end(refusal)  # Or an error for each step would say when moves are made.
        except Refused as refusal:
            self.socket.post_error(refusal)

    def message(self, update: Update) -> bytes:
        viewer = self.viewer_at(table := update.table)
        if viewer.seat is None:
            viewer.require_following()
        if table.result is not None and marks.hidden_from(table, viewer):
            return as_json(with_news(self.picture(update, viewer), update, viewer))
        if viewer.seat is not None or viewer.is_host:
            return self.pictures.write(update, viewer, with_news({}, update, viewer))
        shared = self.socket.site.drawn(update)  # Spectators who read alike are sent the same.
        if (made := shared.get(self.socket.reader)) is None:
            news = with_news({}, update, viewer)
            made = shared[self.socket.reader] = self.pictures.write(update, viewer, news)
        return cast(bytes, made)

    def picture(self, update: Update, viewer: Viewer) -> Picture:
        return picture_of(update, viewer, self.hall.audience.connected(self.match_id))

    def read(self, data: str | bytes) -> Hello | MoveMessage:
        return read_message(data)

    def on_message(self, data: str | bytes) -> None:
        key = None
        try:
            message = self.read(data)
            if not isinstance(message, MoveMessage):
                raise bodies.malformed("This socket has had its hello.")
            key = message.key
            if self.holder is None:
                raise not_your_seat()
            self.by_player.spend(self.holder)
            if self.in_flight >= _MOST_IN_FLIGHT:
                detail = f"A socket may have {_MOST_IN_FLIGHT} moves unanswered."
                raise Refused(429, "rate_limited", detail, retry_after=1)
        except Refused as refusal:
            self.socket.post_error(refusal, key or key_in(data))
            self.socket.site.by_address.spend(self.socket.address)
            return
        self.in_flight += 1
        reply = partial(self.on_reply, key)
        command = MakeMove(self.holder, message.move, key, message.seq)
        self.hall.queue.send(self.match_id, command, reply)

    def on_reply(self, key: str | None, outcome: Update | Refused) -> None:
        self.in_flight -= 1
        if isinstance(outcome, Refused):
            self.socket.post_error(outcome, key)
        elif outcome.repeat and self.is_greeted:
            outcome.events = []  # They were sent when the move was made, or with the hello.
            self.send(outcome)


def with_news(picture: Picture, update: Update, viewer: Viewer) -> Picture:
    picture["type"] = "update"
    picture["events"] = events_for(update, viewer) if update.events else ()
    if update.key is not None and viewer.is_the_mover(update.seat):
        picture["key"] = update.key
    return picture
