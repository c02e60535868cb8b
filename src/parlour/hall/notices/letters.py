"""What a courier is given to deliver, and how it says what became of that."""

from collections.abc import Awaitable, Callable, Mapping

from msgspec import Struct

from parlour.store.addresses import Address, Channel
from parlour.store.notices import NoticeKind


class Letter(Struct, frozen=True):
    """A letter is a notice that is ready to send. It says nothing of the play, and so no secret."""

    id: str
    """It is the same each time that this notice is tried, so a repeat can be told."""
    kind: NoticeKind
    match_id: str
    game: str
    title: str
    name: str | None
    """The name of the player whom it is about, if it is about one."""
    seconds_left: float | None = None
    """How long that player has to move, if there is a limit."""


class TryAgain(Exception):
    """The service did not take a letter, but may later. Any other exception is taken as this."""

    def __init__(self, why: str, seconds: float = 0) -> None:
        """`seconds` is how long the service asked to be left alone. `why` is logged."""
        super().__init__(why)
        self.seconds = seconds


class Rejected(Exception):
    """The service will never take this letter. The message is logged."""


class Gone(Exception):
    """The address no longer exists, and is to be forgotten."""


Courier = Callable[[Letter, Address], Awaitable[None]]
"""A courier returns once the service has taken the letter."""
Couriers = Mapping[Channel, Courier]
