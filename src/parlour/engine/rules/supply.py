"""What a game's provider is lent, to make the house's input from settings and stored content."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import msgspec

from parlour.engine.rules.rng import Rng, Seed

T = TypeVar("T")

DEFAULT_RAKE_PERCENT = 5.0


class Supply(Protocol):
    """A `Supply` lends settings and stored content to a game's `provider` and `menu`."""

    @property
    def options(self) -> Any:
        """The table's options, checked and typed. In a `menu` it is `None`: there is no table."""

    @property
    def player(self) -> str | None:
        """The id of the player who is setting the table up. `None` for a stranger or a plugin."""

    @property
    def settings(self) -> Any:
        """The game's own section of the host's settings, as its `settings` type."""

    @property
    def rake_percent(self) -> float:
        """The host's rake, in per cent of the winnings."""

    @property
    def max_payout(self) -> int | None:
        """The host's cap on a payout, or `None`. Pass it in the house input, for `pay_out`."""

    async def draw(
        self,
        collections: str | Sequence[str],
        count: int,
        kind: type[T],
        built_in: Mapping[str, T] | None = None,
        *,
        among: Collection[str] | None = None,
    ) -> dict[str, T]:
        """Returns up to `count` random items by key, from stored collections and `built_in`.

        Those that the table's players have met least often come first. An item counts as met once
        the match starts, unless `Game(unmet=...)` gives it back. With `among`, only those keys are
        drawn.
        """

    async def keys_by(
        self, collections: str | Sequence[str], field: str
    ) -> Mapping[str, Sequence[str]]:
        """Returns the keys of the stored items, grouped by the text in one of their fields."""

    async def files(self) -> Mapping[str, Sequence[str]]:
        """Returns the keys of each imported file's rows in order, by the file's name, newest first.

        Some of those items may since have been removed. It is empty unless `player` is one of the
        server's owners, or a plugin makes the match.
        """

    async def drafts(self) -> Sequence[Any]:
        """Returns the `Draft`s that `player` keeps in this game. The last changed is first."""

    async def draft(self, id: str) -> Any:
        """Returns one of the player's [drafts](drafts.md), as it was when the table was opened.

        It returns `None` both for an unknown id and for someone else's draft. The match keeps the
        draft's files, whatever becomes of the draft, and its table stays out of the lobby.
        """

    def of(self, game: str) -> "Supply":
        """Returns this supply with another game's content. Draws count as met in your game only."""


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
