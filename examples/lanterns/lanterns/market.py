"""The market, at which everybody trades at once."""

from collections.abc import Iterator
from functools import partial

from parlour import Verdict, amounts, ask_any, flow

from .moves import (
    Accept,
    AtMarket,
    Counter,
    Decline,
    Declined,
    Done,
    Offer,
    Offered,
    Traded,
    Withdraw,
    Withdrew,
)
from .valley import CROPS, Goods, Stall, Terms, Valley

MARKET_SECONDS = 150
MOST_OFFERS = 8
LARGEST_SIDE = 5


@flow
async def hold_market(valley: Valley) -> None:
    """The market closes when all are done and every offer has its answers, or when time is up."""
    valley.phase, valley.stalls = "market", [Stall() for _ in valley.seats]
    while traders := [seat for seat in valley.seats if is_trading(valley, seat)]:
        answer = await ask_any(
            "market",
            traders,
            AtMarket,
            options=lambda seat: moves_at_market(valley, seat),
            check={
                Offer: judge_offer,
                Counter: judge_offer,
                Accept: lambda seat, move: judge_acceptance(valley, seat, move),
            },
            prompt="Trade for what you need",
            timeout=MARKET_SECONDS,
            ongoing=True,
        )
        if answer is None:
            break
        seat, move = answer
        match move:
            case Offer(give, get):
                put_up(valley, Terms(seat, some(give), some(get)), to=None)
            case Counter(to, give, get):
                turn_down(valley, seat, to)
                put_up(valley, Terms(seat, some(give), some(get)), to)
            case Accept(terms):
                trade(valley, terms, seat)
            case Decline(terms):
                turn_down(valley, seat, terms.seat)
                valley.emit(Declined(seat, terms.seat))
            case Withdraw():
                valley.stalls[seat].offer = None
                valley.emit(Withdrew(seat))
            case Done():
                valley.stalls[seat].is_done = True
    valley.stalls = []


def is_trading(valley: Valley, seat: int) -> bool:
    """Someone who is done is still asked about each offer that they could afford."""
    affordable = (terms for terms in offers_to(valley, seat) if valley.has(seat, terms.get))
    return not valley.stalls[seat].is_done or any(affordable)


def offers_to(valley: Valley, seat: int) -> list[Terms]:
    return [stall.offer for stall in valley.stalls if stall.offer and seat in stall.open_to]


def moves_at_market(valley: Valley, seat: int) -> Iterator[AtMarket]:
    stall, offers = valley.stalls[seat], offers_to(valley, seat)
    yield from map(Accept, offers)
    yield from map(Decline, offers)
    if stall.offer:
        yield Withdraw()
    if not stall.is_done:
        yield Done()
    if len(stall.tried) < MOST_OFFERS:
        side = partial(amounts, least=1, most=LARGEST_SIDE)
        give = side(valley.goods[seat])
        yield Offer(give, get=side(dict.fromkeys(CROPS, LARGEST_SIDE)))
        for terms in offers:
            yield Counter(terms.seat, give, get=side(valley.goods[terms.seat]))


def judge_offer(move: Offer | Counter) -> Verdict:
    if any(move.give[crop] and move.get[crop] for crop in CROPS):
        return "same_crop", "You cannot both give and get the same crop."
    return True


def judge_acceptance(valley: Valley, seat: int, move: Accept) -> Verdict:
    if move.terms not in offers_to(valley, seat):
        return "offer_gone", "That offer has changed, or is gone."
    if not valley.has(seat, move.terms.get):
        return "too_dear", "You do not have what they want."
    return True


def put_up(valley: Valley, terms: Terms, to: int | None) -> None:
    stall = valley.stalls[terms.seat]
    stall.offer = terms
    stall.open_to = [seat for seat in valley.seats if seat != terms.seat] if to is None else [to]
    stall.tried.append(terms)
    valley.emit(Offered(terms, to))


def turn_down(valley: Valley, seat: int, maker: int) -> None:
    """An offer lapses once all who could afford it have said no. Its maker may then try again."""
    stall = valley.stalls[maker]
    stall.open_to.remove(seat)
    if stall.offer and not any(valley.has(other, stall.offer.get) for other in stall.open_to):
        stall.offer, stall.is_done = None, False


def trade(valley: Valley, terms: Terms, taker: int) -> None:
    """Both may trade on afterwards. The taker's own offer lapses if they can no longer keep it."""
    valley.exchange(terms.seat, give=terms.give, get=terms.get)
    valley.exchange(taker, give=terms.get, get=terms.give)
    makers, takers = valley.stalls[terms.seat], valley.stalls[taker]
    makers.offer, makers.is_done, takers.is_done = None, False, False
    if takers.offer and not valley.has(taker, takers.offer.give):
        takers.offer = None
    valley.emit(Traded(terms, taker))


def some(goods: Goods) -> Goods:
    return {crop: count for crop, count in goods.items() if count}
