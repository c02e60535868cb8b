"""A bot that values goods by the lanterns that they would buy, and seeks trades that suit both."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import permutations

from parlour import Move
from parlour.bots import Turn

from .market import offers_to
from .moves import Accept, Claim, Counter, Decline, Done, Light, Offer, Rest
from .valley import CROPS, LAND, Goods, Terms, Valley, after, covers

OWN_OFFERS = 3
"""It makes no more in one market, so that people are not pestered."""
GENEROSITY = 3
"""By how many points a trade may do more for the other side than for itself."""
KEPT_GOOD = 0.6
"""What a good is worth, if there is another night on which to spend it."""
SIZES = ((1, 1), (2, 1), (2, 2), (3, 2), (3, 3))

Gain = Callable[[int, Goods, Goods], float]


def trader(turn: Turn) -> Move:
    valley: Valley = turn.imagine().state
    if valley.phase == "claim":
        fields = turn.rng.shuffled(valley.free_fields)
        return Claim(max(fields, key=lambda field: promise(valley, turn.seat, field)))
    if valley.phase == "market":
        return haggle(valley, turn.seat)
    posts = [move.post for move in turn.legal if isinstance(move, Light)]
    best = max(posts, key=lambda post: valley.points(turn.seat, post))
    is_poor = valley.points(turn.seat, best) < 4 and valley.night < valley.nights
    return Rest() if is_poor else Light(best)


def promise(valley: Valley, seat: int, field: str) -> float:
    """A good field yields much of what others lack, and has posts that are still dark."""
    crop = valley.crops[field]
    rivals = sum(valley.fields_of(other)[crop] for other in valley.seats if other != seat)
    posts = sum(post in valley.dark_posts for post in LAND.corners_of(field))
    return valley.next_yield(seat, crop) - rivals + posts / 3


def haggle(valley: Valley, seat: int) -> Move:
    gain, stall = gains_in(valley), valley.stalls[seat]
    may_offer = len(stall.tried) < OWN_OFFERS

    for terms in offers_to(valley, seat):
        if valley.has(seat, terms.get):
            ours, theirs = (
                gain(seat, terms.get, terms.give),
                gain(terms.seat, terms.give, terms.get),
            )
            if ours > 0 and theirs <= ours + GENEROSITY:
                return Accept(terms)
            if may_offer and (better := best_terms(valley, seat, [terms.seat], gain)):
                return Counter(terms.seat, better.give, better.get)
            return Decline(terms)

    others = [other for other in valley.seats if other != seat]
    if may_offer and not stall.offer and (wanted := best_terms(valley, seat, others, gain)):
        return Offer(wanted.give, wanted.get)
    return Done()


def best_terms(valley: Valley, seat: int, partners: list[int], gain: Gain) -> Terms | None:
    """Returns the best trade that it has not tried, of those by which a partner would gain too."""
    fair = [
        terms
        for terms in simple_trades(seat)
        if valley.has(seat, terms.give)
        and terms not in valley.stalls[seat].tried
        and gain(seat, terms.give, terms.get) > 0
        and any(valley.has(x, terms.get) and gain(x, terms.get, terms.give) > 0 for x in partners)
    ]
    return max(fair, key=lambda terms: gain(seat, terms.give, terms.get), default=None)


def simple_trades(seat: int) -> Iterator[Terms]:
    for given, got in SIZES:
        for ours, theirs in permutations(CROPS, 2):
            yield Terms(seat, {ours: given}, {theirs: got})


def gains_in(valley: Valley) -> Gain:
    """Returns a function that says what a seat would gain by giving some goods and getting some."""

    @cache
    def posts_for(seat: int) -> list[tuple[int, Goods]]:
        posts = [(valley.points(seat, post), valley.price(post)) for post in valley.dark_posts]
        return sorted(posts, key=lambda post: -post[0])

    def worth(seat: int, goods: Goods) -> float:
        total = 0
        for points, price in posts_for(seat):
            if covers(goods, price):
                goods, total = after(goods, give=price, get={}), total + points
        return total + KEPT_GOOD * sum(goods.values()) * (valley.night < valley.nights)

    def gain(seat: int, give: Goods, get: Goods) -> float:
        held = valley.goods[seat]
        return worth(seat, after(held, give=give, get=get)) - worth(seat, held)

    return gain
