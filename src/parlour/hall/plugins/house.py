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
    def __init__(self, hall: Hall, game: Game[Any]) -> None:
        self._hall, self.game = hall, game
        self.matches = Matches(hall, game)
        self.documents = Documents(hall.database, game.name, hall.time.wall)
        self.storage = Storage(hall.database, hall.settings, game)
        """For Parlour's own use. A plugin has `drafts` and `files`."""
        self.drafts, self.files = Drafts(self.storage), Files(self.storage)
        self.content = StoredContent(hall.database, game.name, hall.time.wall)
        """For Parlour's own content commands and page."""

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
        return await self.content.add(items)
