"""What the `search` bot needs: a guess at the hidden cards, and a price for a position."""

from parlour import Rng

from .cards import PACK
from .table import Table


def deal_unseen(table: Table, seat: int, rng: Rng) -> None:
    hidden = [player for player in table.live if player.seat != seat and not table.face_up]
    seen = table.board + [card for each in table.live if each not in hidden for card in each.cards]
    unseen = rng.shuffled([card for card in PACK if card not in seen])
    for player in hidden:
        player.cards = [unseen.pop(), unseen.pop()]
    table.deck = unseen[: len(table.deck)]


def prospects(table: Table, seat: int) -> float:
    return sum(each.stack for each in table.players if each.seat == seat) / (table.chips or 1)
