"""What lies on the table, and the ways of moving cards about that need no decision."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from parlour import Rng, State

from .events import Discarded, WonFans

FANS_TO_END = 40
LAST_NIGHT = 16
HAND_SIZE = 5
ACTS_A_NIGHT = 2
MARKET_SIZE = 5
POSTER_COST = 3


@dataclass(frozen=True)
class Card:
    """Each kind of card is a subclass, and two cards of one kind are equal."""

    text: ClassVar[str]
    cost: ClassVar[int] = 0
    tip: ClassVar[int] = 1  # The coins that it brings if it is in hand when the hat is passed.

    @property
    def name(self) -> str:
        return type(self).__name__


def names(cards: Iterable[Card]) -> list[str]:
    return sorted(card.name for card in cards)


def take(cards: list[Card], name: str) -> Card:
    return cards.pop([card.name for card in cards].index(name))


@dataclass
class Deck:
    face_down: list[Card]
    discards: list[Card] = field(default_factory=list)

    @property
    def cards(self) -> list[Card]:
        return self.face_down + self.discards

    def draw(self, count: int, rng: Rng) -> list[Card]:
        """Up to `count` cards. If the deck runs short, its discards are shuffled and put under."""
        if len(self.face_down) < count:
            self.face_down += rng.shuffled(self.discards)
            self.discards = []
        drawn, self.face_down = self.face_down[:count], self.face_down[count:]
        return drawn


@dataclass
class Player:
    seat: int
    deck: Deck
    hand: list[Card] = field(default_factory=list)
    stage: list[Card] = field(default_factory=list)
    fans: int = 0
    coins: int = 0
    acts_left: int = 0

    @property
    def cards(self) -> list[Card]:
        return self.deck.cards + self.hand + self.stage


class Table(State):
    players: list[Player]
    road: Deck  # The acts that are on their way to the market.
    hecklers: list[Card]
    market: list[Card] = []  # The longest-waiting first.
    dismissed: list[Card] = []
    night: int = 0
    to_play: int = 0

    @property
    def cards(self) -> list[Card]:
        owned = [card for player in self.players for card in player.cards]
        return owned + self.road.cards + self.hecklers + self.market + self.dismissed

    def rivals(self, player: Player) -> list[Player]:
        """The others, from the player's left."""
        return self.players[player.seat + 1 :] + self.players[: player.seat]

    def turn_up(self, deck: Deck, count: int) -> list[Card]:
        if cards := deck.draw(count, self.rng):
            self.no_undo()  # They have been seen.
        return cards

    def draw(self, player: Player, count: int) -> None:
        player.hand += self.turn_up(player.deck, count)

    def discard(self, player: Player, cards: list[Card]) -> None:
        if cards:
            player.deck.discards += cards
            self.emit(Discarded(player.seat, names(cards)))

    def win_fans(self, player: Player, fans: int) -> None:
        if fans:
            player.fans += fans
            self.emit(WonFans(player.seat, fans))

    def fill_market(self) -> None:
        self.market += self.turn_up(self.road, MARKET_SIZE - len(self.market))
