"""`House`: what a plugin is lent, by a server and by a command alike."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import Any

from parlour.engine import Game
from parlour.hall.drafts.drafts import Drafts
from parlour.hall.drafts.files import Files
from parlour.hall.drafts.storage import Storage
from parlour.hall.hall import Hall
from parlour.hall.plugins.content import StoredContent
from parlour.hall.plugins.documents import Documents
from parlour.hall.plugins.matches import Matches
from parlour.hall.time import to_datetime


class House:
    """A `House` is the part of the host's database and settings that one game's plugin may use.

    A command gets one from `with_house`, and a `Server` is one. Besides the members below, it has
    the `game`, and that game's `matches`, `documents`, `drafts` and `files`.
    """

    def __init__(self, hall: Hall, game: Game[Any]) -> None:
        self._hall, self.game = hall, game
        self.matches = Matches(hall, game)
        self.storage = Storage(hall.database, hall.settings, game, hall.allowance)
        """For Parlour's own use. A plugin has `drafts` and `files`."""
        self.documents = Documents(self.storage, hall.time.wall)
        self.drafts, self.files = Drafts(self.storage), Files(self.storage)
        self.content = StoredContent(hall.database, game.name, hall.time.wall)
        """For Parlour's own content commands and page."""

    @cached_property
    def settings(self) -> Any:
        """The game's own section of the host's settings, as its `settings` type."""
        return self._hall.settings.of_game(self.game)

    def now(self) -> datetime:
        """Returns the wall time. The times in views and events are wall times too."""
        return to_datetime(self._hall.time.wall())

    def secret_id(self, *parts: str) -> str:
        """Returns an id that is the same for the same strings, and that no outsider can work out.

        All games share these ids, so make your game's name one of the parts.
        """
        return self._hall.ids.derived(*parts)

    async def add_content(self, items: Iterable[tuple[str, str, object]]) -> Counter[str]:
        """Stores each `(collection, key, item)` for `Supply.draw`. Counts the new by collection.

        A key is unique within the game, and a known one is left alone. If an item does not fit its
        own type, none is stored.
        """
        return await self.content.add(items)
