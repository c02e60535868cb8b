"""`House`: what a plugin is lent, by a server and by a command alike."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec

from parlour.engine.game import Game
from parlour.hall.errors import BrokenPlugin
from parlour.hall.hall import Hall
from parlour.hall.plugins.documents import Documents
from parlour.hall.plugins.matches import Matches
from parlour.hall.time import to_datetime
from parlour.store.content import add_content
from parlour.store.database import Query


class House:
    def __init__(self, hall: Hall, game: Game[Any]) -> None:
        self._hall, self.game = hall, game
        self.matches = Matches(hall, game)
        self.documents = Documents(hall.database, game.name, hall.time.wall)

    @cached_property
    def settings(self) -> Any:
        """The game's own section of the host's settings."""
        return self._hall.settings.of_game(self.game)

    def now(self) -> datetime:
        """The wall time, in which views and events give theirs."""
        return to_datetime(self._hall.time.wall())

    def secret_id(self, *parts: str) -> str:
        """An id that is the same for the same parts, and that nobody outside can work out."""
        return self._hall.ids.derived(*parts)

    async def add_content(self, items: Iterable[tuple[str, str, object]]) -> Counter[str]:
        """Stores each collection, key and item for `Supply.draw`. Counts the new, by collection."""

        rows = [(collection, key, _as_stored(key, item)) for collection, key, item in items]

        def add() -> Query[Counter[str]]:
            added: Counter[str] = Counter()
            for collection, key, body in rows:
                if (yield from add_content(self.game.name, collection, {key: body})):
                    added[collection] += 1
            return added

        return await self._hall.database.write(add())


def _as_stored(key: str, item: object) -> bytes:
    """A constructor checks nothing, and a bad item would fail each match that drew it."""
    body = msgspec.json.encode(item)
    try:
        msgspec.json.decode(body, type=type(item))
    except msgspec.ValidationError as error:
        raise BrokenPlugin(f"The item {key!r} is no {type(item).__name__}: {error}.") from None
    return body
