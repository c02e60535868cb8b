"""What the board is given. Nothing is secret, but points are worked out for the one who looks."""

from collections.abc import Iterable

from msgspec import Struct

from parlour.maps import Map

from .market import MOST_OFFERS
from .valley import CROPS, LAND, POSTS, Crop, Goods, Stall, Valley, in_words


class Post(Struct):
    crops: list[Crop]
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
    best: list[Post]
    """The three prices that would score most for this seat, to show what to trade for."""
    yields: Goods
    """What this seat's next field of each crop would yield."""
    goods: list[Goods]
    scores: list[int]
    stalls: list[Stall]
    most_offers: int = MOST_OFFERS


def view(valley: Valley, seat: int | None) -> View:
    def shown(post: str) -> Post:
        crops = sorted(valley.crops[field] for field in LAND.cells_of(post))
        points = None if seat is None or post in valley.lanterns else valley.points(seat, post)
        return Post(crops, in_words(valley.price(post)), points)

    posts = {post: shown(post) for post in POSTS}
    return View(
        LAND,
        valley.night,
        valley.nights,
        valley.phase,
        valley.crops,
        valley.farmers | valley.lanterns | garlands(valley),
        posts,
        best_of(posts.values()),
        {} if seat is None else {crop: valley.next_yield(seat, crop) for crop in CROPS},
        valley.goods,
        valley.scores,
        valley.stalls,
    )


def best_of(posts: Iterable[Post]) -> list[Post]:
    by_price: dict[tuple[Crop, ...], Post] = {}
    for post in sorted((post for post in posts if post.points), key=lambda x: -(x.points or 0)):
        by_price.setdefault(tuple(post.crops), post)
    return [*by_price.values()][:3]


def garlands(valley: Valley) -> dict[str, int]:
    """A garland hangs along each edge that has one player's lanterns at both ends."""
    return {
        edge: seat
        for post, seat in valley.lanterns.items()
        for edge in LAND.edges_of(post)
        if all(valley.lanterns.get(end) == seat for end in LAND.corners_of(edge))
    }
