"""What a game's provider is lent, to make the house's input from settings and stored content."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Supply(Protocol):
    """A provider is `async def provide(supply) -> house`. It runs outside the rules."""

    @property
    def options(self) -> Any:
        """The table's options, checked and typed."""

    @property
    def settings(self) -> Any:
        """The game's own section of the host's settings, as its `settings` type."""

    @property
    def rake_percent(self) -> float: ...

    async def draw(
        self,
        collections: str | Sequence[str],
        count: int,
        kind: type[T],
        built_in: Mapping[str, T] | None = None,
    ) -> dict[str, T]:
        """Up to `count` random items by key, from the stored collections and `built_in` together.

        Those that the table's players have met least often come first. What is drawn counts
        as met once the match starts; `Game(unmet=...)` gives back what it never showed.
        """
