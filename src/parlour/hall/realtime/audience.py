"""Who is watching which match."""

from collections.abc import Callable

from parlour.engine import Runaway
from parlour.hall.errors import log
from parlour.hall.pictures import JsonPictures
from parlour.hall.table.updates import Update, Watcher


class Subscription:
    """A `Subscription` keeps one watcher informed of one match."""

    __slots__ = ("_audience", "holder", "match_id", "on_presence", "watcher")

    def __init__(
        self,
        audience: "Audience",
        match_id: str,
        watcher: Watcher,
        holder: str | None,
        on_presence: Callable[[], None] | None,
    ) -> None:
        self._audience = audience
        self.match_id, self.watcher = match_id, watcher
        self.holder, self.on_presence = holder, on_presence

    def close(self) -> None:
        """Stops the watching. Call it when you are done."""
        self._audience.remove(self)


class _Room:
    __slots__ = ("holders", "latest", "pictures", "watches")

    def __init__(self, latest: Update) -> None:
        self.latest = latest
        self.watches: dict[Subscription, None] = {}
        self.holders: dict[str | None, int] = {}
        self.pictures = JsonPictures(self.holders)


class Audience:
    def __init__(self) -> None:
        self._rooms: dict[str, _Room] = {}

    def add(self, watch: Subscription, now: Update) -> None:
        room = self._rooms.setdefault(watch.match_id, _Room(now))
        if now.table.revision > room.latest.table.revision:
            self.publish(now)
        if watch.holder is not None:
            room.holders[watch.holder] = room.holders.get(watch.holder, 0) + 1
            if room.holders[watch.holder] == 1:
                self._presence_changed(room, watch.holder)
        room.watches[watch] = None

    def remove(self, watch: Subscription) -> None:
        room = self._rooms.get(watch.match_id)
        if room is None or watch not in room.watches:
            return
        del room.watches[watch]
        if not room.watches:
            del self._rooms[watch.match_id]
        elif watch.holder is not None:
            room.holders[watch.holder] -= 1
            if not room.holders[watch.holder]:
                del room.holders[watch.holder]
                self._presence_changed(room, watch.holder)

    def matches(self) -> list[str]:
        return list(self._rooms)

    def connected(self, match_id: str) -> dict[str | None, int]:
        """How many watches each holder has open."""
        room = self._rooms.get(match_id)
        return room.holders if room else {}

    def pictures(self, match_id: str) -> JsonPictures:
        room = self._rooms.get(match_id)
        return room.pictures if room else JsonPictures(())

    def latest(self, match_id: str) -> Update | None:
        """The last thing that a match's watchers were told."""
        room = self._rooms.get(match_id)
        return room.latest if room else None

    def publish(self, update: Update) -> None:
        if room := self._rooms.get(update.table.id):
            room.latest = update
            for watch in () if update.quiet else list(room.watches):
                try:
                    watch.watcher(update)
                except (Exception, Runaway) as error:
                    log.exception("A watcher of match %s failed.", update.table.id)
                    if isinstance(error, Runaway):  # Or it would hold up the server at every step.
                        watch.close()

    def _presence_changed(self, room: _Room, holder: str) -> None:
        if room.latest.table.seat_of(holder) is not None:
            room.pictures.forget()
            for watch in list(room.watches):
                if watch.on_presence is not None:
                    watch.on_presence()
