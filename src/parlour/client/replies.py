"""What the server says of a player. Fields that a later server adds are ignored."""

from msgspec import Struct


class Me(Struct, frozen=True):
    """`Me` is the player whose token the client has."""

    id: str
    """The player's id."""
    name: str
    """The name that others see."""
    chips: int
    """The chips that the player has."""
