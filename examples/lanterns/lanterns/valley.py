"""The valley: its fields and lanterns, what they yield, and what they cost and score."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from parlour import State
from parlour.maps import hexagons

Crop = Literal["tea", "rice", "honey", "silk"]
Goods = dict[Crop, int]
CROPS: tuple[Crop, ...] = ("tea", "rice", "honey", "silk")

LAND = hexagons("""
      . . .
     . . . .
    . . . . .
     . . . .
      . . .
""")
POSTS = tuple(corner for corner in LAND.corners if len(LAND.cells_of(corner)) > 1)
"""The corners at which a lantern can hang."""

FIRST_YIELD = 3
POINTS_FOR_CROPS = {1: 1, 2: 3, 3: 6}


class Terms(Struct, frozen=True):
    """`seat` would give these goods, to get those."""

    seat: int
    give: Goods
    get: Goods


class Stall(Struct):
    """One player's business at tonight's market."""

    offer: Terms | None = None
    open_to: list[int] = []
    """Those who have yet to answer the offer."""
    tried: list[Terms] = []
    is_done: bool = False


class Valley(State):
    crops: dict[str, Crop]
    """What grows in each field."""
    goods: list[Goods]
    scores: list[int]
    nights: int
    night: int = 0
    phase: Literal["claim", "market", "light", "over"] = "claim"
    farmers: dict[str, int] = {}
    """Who has claimed each field."""
    lanterns: dict[str, int] = {}
    stalls: list[Stall] = []

    @property
    def seats(self) -> range:
        return range(len(self.goods))

    @property
    def free_fields(self) -> list[str]:
        return [field for field in LAND.cells if field not in self.farmers]

    @property
    def dark_posts(self) -> list[str]:
        return [post for post in POSTS if post not in self.lanterns]

    def fields_of(self, seat: int) -> Counter[Crop]:
        return Counter(self.crops[field] for field, who in self.farmers.items() if who == seat)

    def next_yield(self, seat: int, crop: Crop) -> int:
        """Each field of a crop yields one more than the last that its farmer claimed."""
        return FIRST_YIELD + self.fields_of(seat)[crop]

    def harvest_of(self, seat: int) -> Goods:
        fields = self.fields_of(seat)
        return {crop: sum(range(FIRST_YIELD, FIRST_YIELD + fields[crop])) for crop in CROPS}

    def price(self, post: str) -> Goods:
        """A lantern costs one good for each field that its post touches, of that field's crop."""
        return dict(Counter(self.crops[field] for field in LAND.cells_of(post)))

    def points(self, seat: int, post: str) -> int:
        """It scores for the variety of its price, and for your own fields and lanterns by it."""
        own_fields = sum(self.farmers.get(field) == seat for field in LAND.cells_of(post))
        garlands = sum(self.lanterns.get(other) == seat for other in LAND.corners_of(post))
        return POINTS_FOR_CROPS[len(self.price(post))] + own_fields + garlands

    def has(self, seat: int, goods: Goods) -> bool:
        return covers(self.goods[seat], goods)

    def exchange(self, seat: int, *, give: Goods, get: Goods) -> None:
        self.goods[seat] = after(self.goods[seat], give=give, get=get)


def covers(held: Goods, wanted: Goods) -> bool:
    return all(held[crop] >= count for crop, count in wanted.items())


def after(held: Goods, *, give: Goods, get: Goods) -> Goods:
    return {crop: held[crop] - give.get(crop, 0) + get.get(crop, 0) for crop in CROPS}


def in_words(goods: Mapping[Crop, int]) -> str:
    return ", ".join(f"{count} {crop}" for crop, count in goods.items() if count)
