"""How a match ends, and what it pays."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import floor

from msgspec import Struct, field
from msgspec.structs import replace

from parlour.flows.errors import FlowError

Exact = int | float | Fraction | Decimal


class Result(Struct, frozen=True, omit_defaults=True):
    """A `Result` says how a match ended. The root flow returns one.

    Chips are whole numbers from 0 to 10¹⁵. The house covers what the stakes do not, unless the game
    is `zero_sum`.
    """

    # Its JSON always has these three, as msgspec omits no default that such a factory made.
    winners: list[int] = field(default_factory=list[int]().copy)
    """The seats that won."""
    payouts: dict[int, int] = field(default_factory=dict[int, int]().copy)
    """The chips that each seat gets, its own stake included. A stake that is not paid is lost."""
    rake: int = field(default_factory=int)
    """The chips that the house kept out of the winnings."""
    scores: Mapping[int, int | float] = {}
    """Each seat's final score, as any finite number, in a game that has scores."""
    places: Mapping[int, int] = {}
    """Each seat's place from 1, to replace [the default order](results.md). Equal numbers tie."""


class Payout(Struct, frozen=True):
    """A `Payout` is what `pay_out` returns."""

    payout: int
    """The chips that the player gets, the bet included."""
    rake: int
    """The chips that the house keeps."""


def pay_out(bet: int, multiple: Exact, rake_percent: Exact, most: int | None = None) -> Payout:
    """Works out what a winning bet pays, and what the house rakes.

    The total is `bet × multiple`, rounded down and never below the bet, and only the winnings are
    raked. The arithmetic is exact: `2.6` counts as 13/5. With `most`, the payout stops there, and
    the rake shrinks with it.

    >>> pay_out(100, 2.6, rake_percent=5)
    Payout(payout=252, rake=8)
    """
    total = max(bet, floor(bet * _exact(multiple)))
    rake = floor((total - bet) * _exact(rake_percent) / 100)
    won = total - rake - bet
    if most is not None and won > (allowed := max(most - bet, 0)):
        return Payout(bet + allowed, rake * allowed // won)
    return Payout(bet + won, rake)


def _exact(number: Exact) -> Fraction:
    # A float stands for the decimal that it prints as: 2.6 is 13/5, not a hair more.
    return Fraction(repr(number) if isinstance(number, float) else number)


def forfeit(
    losers: Collection[int], seats: Collection[int], stakes: Mapping[int, int], left_behind: int = 0
) -> Result:
    """The others win, keep their stakes and share the losers'. The house keeps what is left."""
    winners, stakes = [seat for seat in seats if seat not in losers], held(stakes, left_behind)
    share = sum(stakes.get(seat, 0) for seat in losers) // max(len(winners), 1)
    payouts = {seat: stakes.get(seat, 0) + share for seat in winners}
    return Result(winners, payouts if stakes else {})


def held(stakes: Mapping[int, int], left_behind: int) -> Mapping[int, int]:
    """Each stake's share of the chips in play, which others' cash-outs have made more or fewer."""
    if not left_behind or not (staked := sum(stakes.values())):
        return stakes
    in_play = max(staked + left_behind, 0)
    return {seat: stake * in_play // staked for seat, stake in stakes.items()}


def overdrawn(paid: int, in_play: int) -> FlowError:
    return FlowError(f"This game is zero_sum, and would pay {paid:,} chips out of {in_play:,}.")


def checked_result(outcome: object, seats_dealt: int, has_chips: bool) -> Result:
    if not isinstance(outcome, Result):
        raise FlowError(f"A game ends with a Result or None, not {type(outcome).__name__}.")
    if not isinstance(outcome.winners, (list, Iterable)):
        raise FlowError("Result.winners is a list of seats, such as [0].")
    if not isinstance(outcome.payouts, (dict, Mapping)):
        raise FlowError("Result.payouts is a dict of chips by seat, such as {0: 150}.")
    scores = {} if outcome.scores == {} else _checked_scores(outcome.scores)
    result = Result(list(outcome.winners), dict(outcome.payouts), outcome.rake, scores)
    if outcome.places != {}:
        result = _with_places(result, outcome.places, seats_dealt)
    for seat in (*result.winners, *result.payouts, *scores, *result.places):
        if type(seat) is not int or not 0 <= seat < seats_dealt:
            raise FlowError(f"The Result names seat {seat!r}, which this match does not have.")
    for amount in (*result.payouts.values(), result.rake):
        if type(amount) is not int or amount < 0:
            raise FlowError("Payouts and the rake are whole numbers of chips, and never negative.")
        if amount and not has_chips:
            raise FlowError(
                "The Result pays chips, but nothing was staked. Declare Game(stake=...)."
            )
    return result


def _checked_scores(scores: object) -> dict[int, int | float]:
    if not isinstance(scores, Mapping) or not all(
        isinstance(score, Exact) and score == score and -1e300 < score < 1e300
        for score in scores.values()
    ):
        raise FlowError("Result.scores is a dict of finite numbers by seat, such as {0: 21}.")
    return {seat: int(n) if isinstance(n, int) else float(n) for seat, n in scores.items()}


def _with_places(result: Result, places: object, seats_dealt: int) -> Result:
    """Where the rules name no winners, those in the best place win, unless all seats share it."""
    if not isinstance(places, Mapping) or not all(
        type(place) is int and 1 <= place < 2**31 for place in places.values()
    ):
        raise FlowError(
            "Result.places is a dict of places from 1 by seat, such as {0: 2, 1: 1}. Each is a "
            "whole number, so add to any that could be 0 or less."
        )
    best = min(places.values())
    first = [seat for seat, place in places.items() if place == best]
    winners = result.winners or ([] if len(first) == seats_dealt > 1 else first)
    lowest = max((places.get(seat, 0) for seat in winners), default=0)
    if any(place < lowest for seat, place in places.items() if seat not in winners):
        raise FlowError("In Result.places, a seat that did not win is placed above one that did.")
    return replace(result, winners=winners, places=dict(places))
