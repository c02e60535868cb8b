"""What a host can set under `[hopper]`."""

from collections import Counter
from typing import Annotated

from msgspec import Meta, Struct

from parlour.games.hopper.course import Cell, middle_of

MOST_RACERS = 1000
MOST_OBSTACLES = 10_000
"""Every dump of the feed lists them all, and WebSocket clients commonly stop at 1 MiB."""

Side = Annotated[int, Meta(ge=3, le=301)]
Seconds = Annotated[float, Meta(ge=0.1, le=86_400)]
Label = Annotated[str, Meta(min_length=1, max_length=80)]
Rate = Annotated[int, Meta(ge=1, le=10**9)]


class Product(Struct, frozen=True, forbid_unknown_fields=True):
    id: Label
    name: Label
    description: Annotated[str, Meta(max_length=300)] | None = None


SNACKS = (
    Product("chocolate", "Chocolate", "A bar of milk chocolate"),
    Product("crisps", "Crisps", "Lightly salted"),
    Product("pretzels", "Pretzels", "Small and crunchy"),
    Product("gummies", "Gummy bears", "Five fruit flavours"),
    Product("lemonade", "Lemonade", "A cold can"),
    Product("apple", "Apple"),
)


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    """What a round is laid out from. It is the game's house input."""

    width: Side = 101
    height: Side = 101
    obstacles: Annotated[int, Meta(ge=0, le=MOST_OBSTACLES)] | None = None
    """By default, one cell in fifty."""
    move_timeout: Seconds = 10.0
    selection_timeout: Seconds = 5.0
    products: Annotated[tuple[Product, ...], Meta(min_length=1, max_length=24)] = SNACKS
    max_racers: Annotated[int, Meta(ge=1, le=MOST_RACERS)] = 300

    def __post_init__(self) -> None:
        most = self.width * self.height // 2
        if self.obstacle_count > most:
            raise ValueError(
                f"obstacles is {self.obstacle_count:,}, but a board of width {self.width} and "
                f"height {self.height} has room for {most:,}, which is half of its cells"
            )
        for repeated, times in Counter(product.id for product in self.products).items():
            if times > 1:
                raise ValueError(f"products has the id {repeated!r} more than once")

    @property
    def destination(self) -> Cell:
        return middle_of(self.width, self.height)

    @property
    def obstacle_count(self) -> int:
        return self.width * self.height // 50 if self.obstacles is None else self.obstacles


class RaceSettings(Plan, frozen=True):
    """The plan, and what concerns only the server."""

    real_ids: bool = False
    """Whether the feed sends racers' real ids, with which anyone can move them."""
    moves_per_minute: Rate = 30_000
    joins_per_minute: Rate = 3000

    @property
    def plan(self) -> Plan:
        return Plan(**{name: getattr(self, name) for name in Plan.__struct_fields__})
