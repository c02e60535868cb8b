"""A program's socket: moves in, and one update out for each committed step."""

from contextlib import ExitStack
from functools import partial
from typing import Any

from parlour.engine.display import as_json
from parlour.engine.messages import HOST
from parlour.hall import history
from parlour.hall.errors import Refused, not_your_seat
from parlour.hall.realtime.channels import hears
from parlour.hall.realtime.chat import as_shown
from parlour.hall.tables.commands import MakeMove
from parlour.hall.tables.table import Table
from parlour.hall.tables.updates import (
    AddressedEvents,
    Update,
    is_hidden,
    refuse_spectators,
    seen_by,
)
from parlour.store.chat import Line
from parlour.web import bodies
from parlour.web.asgi import address_of
from parlour.web.channel import Channel
from parlour.web.live.messages import Hello, MoveMessage, key_in, read_message

_MOST_IN_FLIGHT = 256
_MOST_CATCH_UP = 5000


class ProgramSocket:
    def __init__(self, channel: Channel, match_id: str, holder: str | None) -> None:
        self.channel, self.match_id, self.holder = channel, match_id, holder
        self.hall = channel.site.hall
        self.is_greeted = False
        self.in_flight = 0
        self._seats: object = None
        self._seat: int | None = None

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
            if not first.table.is_run_by(self.holder):
                refuse_spectators(first.table, self.seat_at(first.table))
            await self.greet(first.with_events(await self.missed(first, hello.after)))
            while early:
                self.send(early.pop(0))
            watch.watcher, self.is_greeted = self.send, True
            del first
            if hello.chat:
                stack.enter_context(chat.listening(self.match_id, last_line, self.on_line))
            await self.channel.listen(self.on_message)

    def seat_at(self, table: Table) -> int | None:
        if table.seats is not self._seats:
            self._seats, self._seat = table.seats, table.seat_of(self.holder)
            self.channel.in_crowd = self._seat is None and not table.is_run_by(self.holder)
        return self._seat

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
        """A program gets one update a move, and no others."""

    def on_line(self, line: Line) -> None:
        if latest := self.hall.audience.latest(self.match_id):
            table = latest.table
            if hears(table, self.holder, self.seat_at(table), line):
                self.channel.post(as_json({"type": "chat"} | as_shown(line)))

    def send(self, update: Update) -> None:
        try:
            self.channel.post(self.message(update))
        except Refused as refusal:
            self.channel.post_error(refusal)

    def message(self, update: Update) -> bytes:
        """One JSON object, spliced from a part that all seats share and one that is the seat's."""
        seat, shared = self.seat_at(update.table), self.channel.site.drawn(update)
        is_host = self.holder is not None and self.holder == update.table.terms.maker
        made: bytes | None = shared.get(who := "host" if is_host else seat)
        if made is not None:
            return made
        opening = shared.get("opening")
        if opening is None:
            public = update.public(self.hall.audience.connected(self.match_id))
            opening = shared["opening"] = as_json(public)[:-1]
        own = as_json(with_news(update.hosting(seat) if is_host else update.private(seat), update))
        view = b"null" if is_host and is_hidden(update.table, seat) else update.view_json(seat)
        made = shared[who] = b'%b,"view":%b,%b' % (opening, view, own[1:])
        return made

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
            self.channel.site.by_player.spend(self.holder)
            if self.in_flight >= _MOST_IN_FLIGHT:
                detail = f"A socket may have {_MOST_IN_FLIGHT} moves unanswered."
                raise Refused(429, "rate_limited", detail, retry_after=1)
        except Refused as refusal:
            self.channel.post_error(refusal, key or key_in(data))
            self.channel.site.by_address.spend(address_of(self.channel.scope))
            return
        self.in_flight += 1
        reply = partial(self.on_reply, key)
        command = MakeMove(self.holder, message.move, key, message.seq)
        self.hall.queue.send(self.match_id, command, reply)

    def on_reply(self, key: str | None, outcome: Update | Refused) -> None:
        self.in_flight -= 1
        if isinstance(outcome, Refused):
            self.channel.post_error(outcome, key)
        elif outcome.repeat:
            outcome.events = []  # They were sent when the move was made, or with the hello.
            self.send(outcome)


def with_news(picture: dict[str, Any], update: Update) -> dict[str, Any]:
    seat = picture["seat"]
    picture["type"] = "update"
    is_told = update.events and not is_hidden(update.table, seat)
    picture["events"] = seen_by(update.events, seat) if is_told else ()
    if update.key is not None and (
        seat == update.seat or (update.seat == HOST and "is_host" in picture)
    ):
        picture["key"] = update.key
    return picture
