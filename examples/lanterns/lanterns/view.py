"""What the board is given. Nothing is secret, but points are worked out for the one who looks."""

from msgspec import Struct

from parlour.maps import Map

from .market import MOST_OFFERS
from .valley import CROPS, LAND, POSTS, Crop, Goods, Stall, Valley, in_words


class Post(Struct):
    price: str
    points: int | None
    """What this seat would score there. It is none for a spectator, and where a lantern hangs."""


class View(Struct):
    land: Map
    night: int
    nights: int
    phase: str
    crops: dict[str, Crop]
    owners: dict[str, int]
    """Whose each field, lantern and garland is."""
    posts: dict[str, Post]
    yields: Goods
    """What this seat's next field of each crop would yield."""
    goods: list[Goods]
    scores: list[int]
    stalls: list[Stall]
    most_offers: int = MOST_OFFERS


def view(valley: Valley, seat: int | None) -> View:
    def points(post: str) -> int | None:
        return None if seat is None or post in valley.lanterns else valley.points(seat, post)

    return View(
        LAND,
        valley.night,
        valley.nights,
        valley.phase,
        valley.crops,
        valley.farmers | valley.lanterns | garlands(valley),
        {post: Post(in_words(valley.price(post)), points(post)) for post in POSTS},
        {} if seat is None else {crop: valley.next_yield(seat, crop) for crop in CROPS},
        valley.goods,
        valley.scores,
        valley.stalls,
    )


def garlands(valley: Valley) -> dict[str, int]:
    """A garland hangs along each edge that has one player's lanterns at both ends."""
    return {
        edge: seat
        for post, seat in valley.lanterns.items()
        for edge in LAND.edges_of(post)
        if all(valley.lanterns.get(end) == seat for end in LAND.corners_of(edge))
    }
