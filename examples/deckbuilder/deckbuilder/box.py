"""What comes in the box, and how it is laid out."""

from collections import Counter

from parlour import Deal

from .cards import ACTS, Heckler, Stagehand
from .table import HAND_SIZE, Card, Deck, Player, Table

STARTING_DECK: tuple[Card, ...] = (Stagehand(),) * 6 + (Heckler(),) * 2
ROAD: tuple[Card, ...] = tuple(act for act in ACTS for _ in range(act.copies))


def spare_hecklers(seats: int) -> list[Card]:
    return [Heckler() for _ in range(4 * seats)]


def lay_table(deal: Deal[None, None]) -> Table:
    table = Table(
        players=[
            Player(seat, Deck(deal.rng.shuffled(STARTING_DECK))) for seat in range(deal.seats)
        ],
        road=Deck(deal.rng.shuffled(ROAD)),
        hecklers=spare_hecklers(deal.seats),
    )
    table.fill_market()
    for player in table.players:
        table.draw(player, HAND_SIZE)
    return table


def no_card_is_made_or_lost(table: Table) -> bool:
    seats = len(table.players)
    return Counter(table.cards) == Counter([*STARTING_DECK * seats, *ROAD, *spare_hecklers(seats)])
