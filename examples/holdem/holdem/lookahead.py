"""What the `search` bot needs: a guess at the hidden cards, and a price for a position."""

from functools import lru_cache
from itertools import combinations, islice

from parlour import Rng

from .cards import PACK, VALUE, Card, strength
from .table import Player, Table


def deal_unseen(table: Table, seat: int, rng: Rng) -> None:
    hidden = [player for player in table.live if player.seat != seat and not table.face_up]
    seen = table.board + [card for each in table.live if each not in hidden for card in each.cards]
    unseen = rng.shuffled([card for card in PACK if card not in seen])
    for player in hidden:
        player.cards = [unseen.pop(), unseen.pop()]
    table.deck = unseen[: len(table.deck)]
    table.imagined_by, table.price = seat, None


def price_the_move(table: Table, player: Player) -> None:
    """In an imagined hand, notes what the imagining seat is worth after its first move.

    A search tries mostly wild raises further down, so what follows would only mislead it.
    """
    if table.imagined_by == player.seat and table.price is None:
        table.price = (player.stack + expected(table, player)) / table.chips


def prospects(table: Table, seat: int) -> float:
    """The seat's likely share of all the chips."""
    if seat == table.imagined_by and table.price is not None:
        return table.price
    chips = sum(each.stack + each.put_in for each in table.players if each.seat == seat)
    return chips / (table.chips or 1)


def expected(table: Table, player: Player) -> float:
    """Their share of the pot, by their own cards alone, if all that they have bet is called.

    The more chips go in, the better the hands that stay. So each hand has a best price, and the
    bot raises up to it and folds far above it. The constants were tuned by watching it play.
    """
    if not player.cards:
        return 0
    rivals = [each for each in table.live if each is not player]
    pot = sum(
        min(each.put_in + each.stack * bool(each.cards), player.put_in) for each in table.dealt_in
    )
    hands_to_beat = len(rivals) ** 0.85 * (player.put_in / table.options.big_blind) ** 0.25
    chance: float = standing(tuple(player.cards), tuple(table.board)) ** hands_to_beat
    if player.last and player.last.did in ("bet", "raised to"):
        # A bet of more than the pot only drives the worse hands out.
        full_pot = table.pot - player.bet + 2 * max(each.bet for each in rivals)
        chance *= (0.85 if table.board else 0.95) * min(full_pot / player.bet, 1) ** 0.5
    return chance * pot


@lru_cache(maxsize=1024)
def standing(cards: tuple[Card, ...], board: tuple[Card, ...]) -> float:
    """Roughly what share of all other hands these cards are ahead of."""
    if not board:
        low, high = sorted(VALUE[card] - 2 for card in cards)
        if low == high:
            return 0.6 + 0.03 * high
        return 0.2 + 0.03 * high + 0.022 * low + 0.05 * (cards[0][-1] == cards[1][-1])
    own = strength([*cards, *board])
    others = combinations([card for card in PACK if card not in cards + board], 2)
    theirs = [strength([*other, *board]) for other in islice(others, 0, None, 19)]
    ahead = sum((own > each) + (own >= each) for each in theirs) / (2 * len(theirs))
    suits = [card[-1] for card in cards + board]
    draws_to_a_flush = len(board) < 5 and any(suits.count(card[-1]) == 4 for card in cards)
    return max(ahead, 0.7) if draws_to_a_flush else ahead
