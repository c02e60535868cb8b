"""What a game's provider is lent, to make the house's input from settings and stored content."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import msgspec

from parlour.engine.rules.rng import Rng, Seed

T = TypeVar("T")

DEFAULT_RAKE_PERCENT = 5.0


class Supply(Protocol):
    """A provider is `async def provide(supply) -> house`. It runs outside the rules."""

    @property
    def options(self) -> Any:
        """The table's options, checked and typed. None for a `menu`, as there is no table yet."""

    @property
    def player(self) -> str | None:
        """The id of the player who is setting the table up. None for a stranger or a plugin."""

    @property
    def settings(self) -> Any:
        """The game's own section of the host's settings, as its `settings` type."""

    @property
    def rake_percent(self) -> float: ...

    @property
    def max_payout(self) -> int | None:
        """The host's cap on what one match pays a player, for `pay_out`."""

    async def draw(
        self,
        collections: str | Sequence[str],
        count: int,
        kind: type[T],
        built_in: Mapping[str, T] | None = None,
        *,
        among: Collection[str] | None = None,
    ) -> dict[str, T]:
        """Up to `count` random items by key, from the stored collections and `built_in` together.

        Those that the table's players have met least often come first. What is drawn counts
        as met once the match starts; `Game(unmet=...)` gives back what it never showed.
        With `among`, only those keys are drawn.
        """

    async def keys_by(
        self, collections: str | Sequence[str], field: str
    ) -> Mapping[str, Sequence[str]]:
        """The keys of the collections' stored items, by the text in one of their fields."""

    async def files(self) -> Mapping[str, Sequence[str]]:
        """The keys that each imported file had, in its own order. The newest file is first.

        It is empty unless `player` is one of the server's owners, or a plugin makes the match.
        """

    async def drafts(self) -> Sequence[Any]:
        """The `Draft`s that `player` keeps in this game, for a menu. The last changed is first."""

    async def draft(self, id: str) -> Any:
        """The `Draft` of `player` that has this id, as it was when the table was opened.

        It is None alike if there is no such draft and if it is someone else's. The table keeps the
        draft until it starts, and the match keeps its files, whatever becomes of it meanwhile.
        """

    def of(self, game: str) -> "Supply":
        """The same supply, but with the stored content of another game."""


class BareSupply:
    """What a new server would lend: default settings, and nothing stored."""

    rake_percent = DEFAULT_RAKE_PERCENT
    max_payout: int | None = None
    player: str | None = None

    def __init__(self, settings: type | None, options: object, seed: Seed | None) -> None:
        self.options = options
        self.settings = settings and msgspec.convert({}, settings)
        self._rng = Rng(seed)

    async def draw(
        self,
        collections: object,
        count: int,
        kind: object,
        built_in: Mapping[str, T] | None = None,
        *,
        among: Collection[str] | None = None,
    ) -> dict[str, T]:
        items = [each for each in (built_in or {}).items() if among is None or each[0] in among]
        return dict(self._rng.sample(items, min(count, len(items))))

    async def keys_by(self, collections: object, field: str) -> Mapping[str, Sequence[str]]:
        return {}

    async def files(self) -> Mapping[str, Sequence[str]]:
        return {}

    async def drafts(self) -> Sequence[Any]:
        return []

    async def draft(self, id: str) -> Any:
        return None

    def of(self, game: str) -> "BareSupply":
        return self
