"""Blackjack against the house, for chips."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from parlour import Deal, Event, Game, Move, Result, Rng, State, ask, flow

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("♠", "♥", "♦", "♣")
SECONDS = 30

Outcome = Literal["blackjack", "win", "push", "lose", "bust"]


class Card(Struct, frozen=True):
    rank: str
    suit: str


def total(hand: list[Card]) -> int:
    """A picture is worth ten. An ace is worth eleven, or one where that would bust."""
    points = sum(min(RANKS.index(card.rank) + 1, 10) for card in hand)
    has_ace = any(card.rank == "A" for card in hand)
    return points + 10 if has_ace and points <= 11 else points


class Options(Struct):
    bet: Annotated[int, Meta(ge=2, le=500)] = 20


class Table(State):
    bet: int
    deck: list[Card]
    player: list[Card] = []
    dealer: list[Card] = []
    outcome: Outcome | None = None
    payout: int = 0


def setup(deal: Deal) -> Table:
    deck = deal.rng.shuffled([Card(rank, suit) for rank in RANKS for suit in SUITS])
    table = Table(deal.options.bet, deck)
    for hand in (table.player, table.dealer) * 2:
        hand.append(deck.pop())
    return table


class Hit(Move):
    pass


class Stand(Move):
    pass


class Double(Move):
    pass


class Drew(Event):
    who: Literal["player", "dealer"]
    card: Card


@flow
async def play(table: Table) -> Result:
    if total(table.dealer) == 21:
        return settle(table, "push" if total(table.player) == 21 else "lose")
    if total(table.player) == 21:
        return settle(table, "blackjack")

    while total(table.player) < 21:
        match await ask(
            "turn",
            0,
            Hit | Stand | Double,
            check=lambda move: allowed(table, move),
            timeout=SECONDS,
        ):
            case Hit():
                draw(table, "player")
            case Double():
                table.raise_stake(0, table.bet)
                table.bet *= 2
                draw(table, "player")
                break
            case Stand() | None:  # Whoever runs out of time stands.
                break

    if total(table.player) > 21:
        return settle(table, "bust")
    while total(table.dealer) < 17:
        draw(table, "dealer")
    if total(table.dealer) > 21 or total(table.player) > total(table.dealer):
        return settle(table, "win")
    return settle(table, "push" if total(table.player) == total(table.dealer) else "lose")


def allowed(table: Table, move: Move) -> tuple[str, str] | None:
    if isinstance(move, Double) and len(table.player) > 2:
        return "too_late", "You can double only on your first two cards."
    return None


def draw(table: Table, who: Literal["player", "dealer"]) -> None:
    card = table.deck.pop()
    (table.player if who == "player" else table.dealer).append(card)
    table.emit(Drew(who, card))


def settle(table: Table, outcome: Outcome) -> Result:
    """A blackjack pays three to two, a win pays evens, and a push gives the bet back."""
    halves = {"blackjack": 5, "win": 4, "push": 2}.get(outcome, 0)
    table.outcome, table.payout = outcome, table.bet * halves // 2
    return Result(winners=[0] if table.payout > table.bet else [], payouts={0: table.payout})


def view(table: Table, seat: int | None) -> dict[str, object]:
    """The dealer's second card lies face down until the hand is over."""
    dealer = table.dealer if table.outcome else table.dealer[:1]
    return {
        "player": {"cards": table.player, "total": total(table.player)},
        "dealer": {"cards": dealer, "total": total(dealer)},
        "bet": table.bet,
        "outcome": table.outcome,
        "payout": table.payout,
    }


def resample(table: Table, seat: int, rng: Rng) -> None:
    """For all that the player knows, the face-down card could be any that is left in the deck."""
    table.deck.append(table.dealer.pop())
    rng.shuffle(table.deck)
    table.dealer.append(table.deck.pop())


game = Game(
    "blackjack",
    seats=1,
    options=Options,
    stake=lambda options: options.bet,
    setup=setup,
    play=play,
    view=view,
    resample=resample,
    blurb="Get nearer to 21 than the dealer, without going over.",
    board=Path(__file__).with_name("board.html"),
)
