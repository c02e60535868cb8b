"""A page's socket, which also sends the table as HTML."""

import weakref
from typing import Any

from parlour.engine import HOST, Reader, as_json, waits_known_to
from parlour.hall.errors import Refused
from parlour.hall.features import language
from parlour.hall.pictures import own_part, public_part
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update, seen_by
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND, to_datetime
from parlour.languages.readers import ENGLISH
from parlour.web.live.changes import Parts
from parlour.web.live.looks import Looks, OwnMove
from parlour.web.live.messages import FormMessage, Hello, MoveMessage, read_from_page
from parlour.web.live.program import ProgramSocket, with_news
from parlour.web.live.view import LiveView
from parlour.web.site.forms import move_in
from parlour.web.site.page_request import Form
from parlour.web.site.pages.screen import render_screen, screens_reader
from parlour.web.site.pages.table_frame import Frame
from parlour.web.site.pages.table_view import Recent, render_table
from parlour.web.transport.sockets import Binary

_CLOCK_DRIFT = SECOND // 4
"""Deadlines that have all moved by less than this are not worth a drawing."""


class PageSocket(ProgramSocket):
    """A page's socket. It draws the table after each step, and whenever someone comes or goes.

    At a large table, that would draw every page for every answer. So there, a step that is no news
    to this page is held back. It is drawn later only if the seat's own part of the match changed.
    """

    async def run(self, hello: Hello) -> None:
        self.view = LiveView(self.socket, self.draw, tell=self.tell)
        # A look is posted, so that it takes its turn among the other pages' drawings.
        self.looks = Looks(lambda: self.socket.post(self._look), lambda: self.heard.table.revision)
        self.own_move = OwnMove(self._show, lambda: self.hall.queue.waiting_at(self.match_id))
        try:
            await super().run(hello)
        finally:
            self.looks.close()
            self.own_move.close()
            self.is_greeted = False
            # They point back here, which would keep the table in memory.
            del self.view, self.looks, self.own_move

    async def greet(self, update: Update) -> None:
        site = self.socket.site
        self.frame = Frame(site, self.socket.root, site.base_url(self.socket.scope))
        self.recent = await Recent.read(self.hall, update.table, self.viewer_at(update.table).seat)
        self.shown = Parts() if self.socket.asks_for(b"parts") else None
        self.is_viewless = self.socket.asks_for(b"viewless")
        """Whether to leave out the view and the lists of seats. Only a game's script reads them."""
        self.heard = self.latest = update
        """The last step that came, and the last that was passed on to be drawn."""
        self.own_seats = self.viewer_at(update.table).seat, HOST
        self.has_told_its_language = False
        self.view.refresh(update)

    def send(self, update: Update) -> None:
        before, table, self.heard = self.heard.table, update.table, update
        # Every page hears every step, so the commonest at a large table is let go at once.
        if (
            self.looks.timer is not None
            and not update.events
            and update.seat not in self.own_seats
            and table.revision > before.revision
            and table.seq >= before.seq
            and table.is_set_as(before)
        ):
            return
        is_rewound = not update.repeat and _has_lost_steps(before, table)
        if is_rewound:
            self.recent = Recent()
        viewer = self.viewer_at(table)
        self.own_seats = viewer.seat, HOST
        self.recent.follow(update, viewer.seat)
        if table.is_large and not (is_rewound or self._is_news(update, viewer)):
            self.looks.ask(may_wait=not _sees_the_room(viewer))
        elif table.is_large and not (is_rewound or update.events or _sees_the_room(viewer)):
            self.own_move.show_soon(update)
        else:
            self.own_move.show_now()
            self._show(update)
        if is_rewound:
            self.socket.start_again()  # The log must be read afresh.

    def _show(self, update: Update) -> None:
        self.latest = update
        self.view.refresh(update)

    def _is_news(self, update: Update, viewer: Viewer) -> bool:
        return bool(
            viewer.is_the_mover(update.seat)
            or update.table.status != self.latest.table.status
            or (update.events and seen_by(update.events, viewer.seat))
        )

    def _look(self) -> None:
        """At a large table, draws the steps that were held back, if they matter to this page."""
        if not self.is_greeted:
            return
        self.own_move.show_now()
        viewer = self.viewer_at(self.heard.table)
        if self.heard is self.latest:
            if _sees_the_room(viewer):
                self.view.refresh()
        elif _sees_the_room(viewer) or self._has_changed_for(viewer):
            self.recent.reach(self.heard.table.seq)
            self._show(self.heard)

    def _has_changed_for(self, viewer: Viewer) -> bool:
        heard, shown = self.heard, self.latest
        if 0 < abs(heard.downtime - shown.downtime) < _CLOCK_DRIFT:
            heard = Update(heard.table, shown.downtime, heard.wall)
        try:
            return _own_part(heard, viewer) != _own_part(shown, viewer)
        except Refused:
            return True  # The drawing is refused too, and says why.

    def read(self, data: str | bytes) -> Hello | MoveMessage:
        message: Hello | MoveMessage | FormMessage = read_from_page(data)
        if not isinstance(message, FormMessage):
            return message
        form = Form(message.fields)
        move = move_in(form, self.latest.table.game)
        return MoveMessage(move, message.key, form.integer("_seq"))

    def on_presence(self) -> None:
        if not self.is_greeted:
            return
        if self.heard.table.is_large:
            if self.viewer_at(self.heard.table).is_host:
                self.looks.ask(may_wait=False)
        else:
            self.view.refresh()

    def tell(self, update: Update) -> bytes:
        """Tells of a step whose drawing is skipped. Our own scripts need only its news."""
        if not self.is_viewless:
            return self.message(update)
        viewer, now = self.viewer_at(update.table), to_datetime(update.wall())
        viewer.require_following()
        return as_json(with_news({"seq": update.table.seq, "now": now}, update, viewer))

    def draw(self, news: Update | None) -> bytes:
        """Draws the table. All the pages that show the same thing share one drawing."""
        is_news = news is not None
        update, now = self.latest, self.hall.time.wall()
        connected = self.hall.audience.connected(self.match_id)
        viewer = self.viewer_at(update.table)
        viewer.require_following()
        if viewer.is_host and not self.has_told_its_language:
            self._tell_its_language(update.table)
        present: tuple[bool, ...] = ()
        if viewer.is_host or not update.table.is_large:  # No other page follows who is here.
            present = tuple([each.holder in connected for each in update.table.seats.values()])
        visitor = type(self), self.socket.reader, viewer.likeness, self.recent.own_move
        form = is_news, self.is_viewless, self.shown is None
        same_page = visitor, self.frame.base_url, present, form
        shared = self.socket.site.drawn(update)
        if self.shown is None:
            if same_page not in shared:
                message = self._drawn(is_news)
                shared[same_page] = message | {"html": "".join(message["html"])}
            return as_json(shared[same_page] | {"now": to_datetime(now)})
        # The reference is weak so that the memory is freed, and reused, while the CPU caches it.
        parts = shared[same_page]() if same_page in shared else None
        if parts is None:
            parts = Parts(self._drawn(is_news))
            shared[same_page] = weakref.ref(parts)
        old, self.shown = self.shown, parts
        return Binary(parts.frame(old, now))

    def _tell_its_language(self, table: Table) -> None:
        """It does so only once, or a host's two pages in two languages would never agree."""
        self.has_told_its_language, own = True, self.socket.reader.language
        # A table that a program made has none, and its screen goes by its own browser.
        was = language.Kept.of(table).language or ENGLISH
        if self.holder and table.status != "done" and (own or ENGLISH) != was:
            self.hall.queue.send(table.id, language.NoteLanguage(self.holder, own))

    def _drawn(self, is_news: bool) -> dict[str, Any]:
        """Makes an `update` message, or a `presence` message if no step has been made."""
        update, viewer = self.latest, self.viewer_at(self.latest.table)
        picture = self.picture(update, viewer)
        drawn = self.render(update, picture)
        if not is_news:
            return {"type": "presence"} | drawn
        message = with_news(picture, update, viewer) | drawn
        if self.is_viewless:
            for name in ("view", "players", "waiting"):
                del message[name]
        return message

    def picture(self, update: Update, viewer: Viewer) -> dict[str, Any]:
        """At a large table, the players' pages work out the list of them all only once a step."""
        if not update.table.is_large or update.table.result or _sees_the_room(viewer):
            return super().picture(update, viewer)
        shared = self.socket.site.drawn(update)
        if (public := shared.get("public")) is None:
            connected = self.hall.audience.connected(self.match_id)
            public = shared["public"] = public_part(update, connected)
        # A template may change what it is given.
        own = {"players": [*map(dict.copy, public["players"])], "view": update.view(viewer.seat)}
        return {**public, **own_part(update, viewer), **own}

    def render(self, update: Update, picture: dict[str, Any]) -> dict[str, Any]:
        return render_table(self.frame, update, picture, self.viewer_at(update.table), self.recent)


class ScreenSocket(PageSocket):
    """The big screen's socket. It follows a table as a spectator's page does."""

    def reader_at(self, table: Table) -> Reader:
        return screens_reader(self.socket.site, table)

    def render(self, update: Update, picture: dict[str, Any]) -> dict[str, Any]:
        site, root, base_url = self.frame.site, self.frame.root, self.frame.base_url
        return {"html": [render_screen(site, update, picture, self.recent, root, base_url)]}


def _sees_the_room(viewer: Viewer) -> bool:
    """Whether this is a page that shows how everyone is getting on, and not only one seat."""
    return viewer.seat is None or viewer.is_host


def _own_part(update: Update, viewer: Viewer) -> object:
    """Gives everything that a seat's page at a large table must be up to date with."""
    table, seat, own = update.table, viewer.seat, own_part(update, viewer)
    own["waiting"] = [request for request in own["waiting"] if request["seat"] == seat]
    # A form is `stale` once its wait has closed, even if one just like it has opened.
    waits = waits_known_to(table.match, seat) if table.match else ()
    opened = [wait.opened for wait in waits if seat in wait.seats]
    place = None if seat is None else table.seats.get(seat)
    return own, opened, update.view_json(seat), place, table.terms


def _has_lost_steps(shown: Table, now: Table) -> bool:
    """Whether the match has gone backwards, as it can when a database fails over to a replica."""
    if now.revision == shown.revision:
        return now.active_at != shown.active_at
    return now.revision < shown.revision or now.seq < shown.seq
