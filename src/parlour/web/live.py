"""A match's socket: moves in, and one update out for each committed step."""

import asyncio
import weakref
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, cast

import msgspec
from msgspec import Meta, Struct

from parlour.engine.display import as_json
from parlour.hall import history
from parlour.hall.errors import Refused, not_your_seat
from parlour.hall.tables.commands import MakeMove
from parlour.hall.tables.table import Table
from parlour.hall.tables.updates import AddressedEvents, Update, refuse_spectators, seen_by
from parlour.hall.time import to_datetime
from parlour.web import bodies
from parlour.web.api.schemas import Seq
from parlour.web.asgi import address_of
from parlour.web.changes import Parts
from parlour.web.channel import Binary, Channel
from parlour.web.forms import move_in
from parlour.web.page_request import MOST_FIELDS, Form
from parlour.web.pages.table_view import Recent, render_table, standing_of

_HELLO_SECONDS = 10
_MOST_IN_FLIGHT = 256
_MOST_CATCH_UP = 5000


class Hello(Struct, tag_field="type", tag="hello", forbid_unknown_fields=True):
    token: str | None = None
    after: Seq | None = None
    html: bool = False


class MoveMessage(Struct, tag_field="type", tag="move", forbid_unknown_fields=True):
    move: dict[str, Any]
    key: str | None = None
    seq: Seq | None = None


class FormMessage(Struct, tag_field="type", tag="form", forbid_unknown_fields=True):
    """A move as a page's form would post it. It saves the server a request."""

    key: str
    """That of the form, so that any refusal can name it."""
    fields: Annotated[list[tuple[str, str]], Meta(max_length=MOST_FIELDS)]


_read: Callable[[str | bytes], Hello | MoveMessage] = bodies.reader(Hello | MoveMessage)
_read_from_page = bodies.reader(Hello | MoveMessage | FormMessage)


async def serve_match(channel: Channel, match_id: str) -> None:
    try:
        async with asyncio.timeout(_HELLO_SECONDS):
            hello = _read(await channel.receive())
    except TimeoutError:
        raise bodies.malformed(f"No hello came within {_HELLO_SECONDS} seconds.") from None
    if not isinstance(hello, Hello):
        raise bodies.malformed('The first message is {"type": "hello"}.')
    player = await channel.identify(hello.token)
    live = (_Page if hello.html else _Live)(channel, match_id, player.id if player else None)
    await live.run(hello.after)


class _Live:
    def __init__(self, channel: Channel, match_id: str, holder: str | None) -> None:
        self.channel, self.match_id, self.holder = channel, match_id, holder
        self.hall = channel.site.hall
        self.is_greeted = False
        self.in_flight = 0
        self._seats: object = None
        self._seat: int | None = None

    async def run(self, after: int | None) -> None:
        # Steps may commit while the first update is being made ready.
        early: list[Update] = []
        watch, first = await self.hall.watch(
            self.match_id, early.append, self.holder, self.on_presence
        )
        try:
            refuse_spectators(first.table, self.seat_at(first.table))
            await self.greet(first.with_events(await self.missed(first, after)))
            while early:
                self.send(early.pop(0))
            watch.watcher, self.is_greeted = self.send, True
            del first
            await self.channel.listen(self.on_message)
        finally:
            watch.close()

    def seat_at(self, table: Table) -> int | None:
        if table.seats is not self._seats:
            self._seats, self._seat = table.seats, table.seat_of(self.holder)
            self.channel.in_crowd = self._seat is None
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

    def send(self, update: Update) -> None:
        seat, shared = self.seat_at(update.table), self.channel.site.drawn(update)
        try:
            if seat not in shared:
                shared[seat] = self.message(update, seat, shared)
        except Refused as refusal:
            self.channel.post_error(refusal)
        else:
            self.channel.post(shared[seat])

    def message(self, update: Update, seat: int | None, shared: dict[object, Any]) -> bytes:
        """One JSON object, spliced from a part that all seats share and one that is the seat's."""
        opening = shared.get("opening")
        if opening is None:
            public = update.public(self.hall.audience.connected(self.match_id))
            opening = shared["opening"] = as_json(public)[:-1]
        own = as_json(_with_news(update.private(seat), update))
        return b'%b,"view":%b,%b' % (opening, update.view_json(seat), own[1:])

    def read(self, data: str | bytes) -> Hello | MoveMessage:
        return _read(data)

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
            self.channel.post_error(refusal, key or _key_in(data))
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


class _Page(_Live):
    """Also sends the table as HTML, and again whenever someone comes or goes."""

    async def greet(self, update: Update) -> None:
        self.base_url = self.channel.site.base_url(self.channel.scope)
        self.recent = await Recent.read(self.hall, update.table, self.seat_at(update.table))
        self.shown = Parts() if self.channel.asks_for(b"changes") else None
        self.is_viewless = self.channel.asks_for(b"viewless")
        """The page has no script of a game's own, which might read the view."""
        self.latest, self.is_news = update, True
        self.is_waiting = False
        """A drawing is in the outbox, to be made when its turn comes."""
        self.draw_soon()

    def send(self, update: Update) -> None:
        if self.is_waiting:
            # A page that is behind needs every event, but only the last drawing.
            self.channel.settle(self.draw, self.undrawn() if self.is_news else b"")
        is_rewound = not update.repeat and _has_lost_steps(self.latest.table, update.table)
        if is_rewound:
            self.recent = Recent()
        self.recent.follow(update, self.seat_at(update.table))
        self.latest, self.is_news = update, True
        self.draw_soon()
        if is_rewound:
            self.channel.start_again()  # The log must be read afresh.

    def read(self, data: str | bytes) -> Hello | MoveMessage:
        message: Hello | MoveMessage | FormMessage = _read_from_page(data)
        if not isinstance(message, FormMessage):
            return message
        form = Form(message.fields)
        move = move_in(form, self.latest.table.game)
        return MoveMessage(move, message.key, form.integer("_seq"))

    def on_presence(self) -> None:
        if self.is_greeted and not self.is_waiting:
            self.draw_soon()

    def draw_soon(self) -> None:
        self.is_waiting = True
        self.channel.post(self.draw)

    def undrawn(self) -> bytes:
        update = self.latest
        seat, shared = self.seat_at(update.table), self.channel.site.drawn(update)
        try:
            if seat not in shared:
                shared[seat] = self.message(update, seat, shared)
        except Refused:
            return b""  # The drawing that follows is refused too, and says why.
        return cast(bytes, shared[seat])

    def draw(self) -> bytes:
        """The table is drawn once for all the pages that show the same."""
        is_news, self.is_news, self.is_waiting = self.is_news, False, False
        update, now = self.latest, self.hall.time.wall()
        connected = self.hall.audience.connected(self.match_id)
        present = tuple(each.holder in connected for each in update.table.seats.values())
        seat = self.seat_at(update.table)
        visitor = seat, standing_of(update.table, self.holder, seat), self.recent.own_move
        same_page = visitor, self.base_url, present, is_news, self.is_viewless, self.shown is None
        shared = self.channel.site.drawn(update)
        if self.shown is None:
            if same_page not in shared:
                shared[same_page] = self.drawn(is_news)
            return as_json(shared[same_page] | {"now": to_datetime(now)})
        # Held weakly, as memory that is freed at once is used again while it is still cached.
        parts = shared[same_page]() if same_page in shared else None
        if parts is None:
            parts = Parts(self.drawn(is_news))
            shared[same_page] = weakref.ref(parts)
        old, self.shown = self.shown, parts
        return Binary(parts.frame(old, now))

    def drawn(self, is_news: bool) -> dict[str, Any]:
        """An update, or with no news, word that someone came or went."""
        site, update, root = self.channel.site, self.latest, self.channel.root
        connected = self.hall.audience.connected(self.match_id)
        picture = update.picture(self.seat_at(update.table), connected)
        drawn = render_table(site, update, picture, self.holder, self.recent, root, self.base_url)
        if not is_news:
            return {"type": "presence"} | drawn
        message = _with_news(picture, update) | drawn
        if self.is_viewless:
            del message["view"]
        return message


def _has_lost_steps(shown: Table, now: Table) -> bool:
    """As after a failover to a replica that was behind."""
    if now.revision == shown.revision:
        return now.active_at != shown.active_at
    return now.revision < shown.revision or now.seq < shown.seq


def _with_news(picture: dict[str, Any], update: Update) -> dict[str, Any]:
    seat = picture["seat"]
    picture["type"] = "update"
    picture["events"] = seen_by(update.events, seat) if update.events else ()
    if update.key is not None and seat == update.seat:
        picture["key"] = update.key
    return picture


class _Keyed(Struct):
    key: str | None = None


def _key_in(data: str | bytes) -> str | None:
    """Lets a client tell which of its messages was malformed."""
    try:
        return msgspec.json.decode(data[: bodies.LARGEST_BODY], type=_Keyed).key
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
