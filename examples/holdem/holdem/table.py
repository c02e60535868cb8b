"""The state: who sits where, their chips, and the hand in play."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from parlour import State, require

from .cards import Card
from .events import Acted, Won

CHAIRS = 6


class Options(Struct, frozen=True):
    buy_in: Annotated[int, Meta(ge=20, le=100_000, title="Buy-in")] = 200
    big_blind: Annotated[int, Meta(ge=2, le=1000)] = 4
    clock: Annotated[int, Meta(ge=1, le=600, title="Seconds to act")] | None = 30
    pause: Annotated[int, Meta(ge=0, le=30, title="Seconds between hands")] = 4

    def __post_init__(self) -> None:
        least = 10 * self.big_blind
        why = f"The buy-in must be at least ten big blinds, which is {least:,} chips."
        require(self.buy_in >= least, "bad_buy_in", why)


class Player(Struct, eq=False):
    seat: int
    chair: int
    """The place at the table, clockwise. Chairs are used again, and seats' numbers are not."""
    stack: int
    timeouts: int = 0
    """In a row."""
    out_since: datetime | None = None
    leaving: bool = False
    owes_blind: bool = False
    """Whether they are new or have missed a blind, and have not posted the big blind since."""

    cards: list[Card] = []
    """Empty once they are folded."""
    bet: int = 0
    """In this round of betting."""
    put_in: int = 0
    """In this hand, with `bet`."""
    last: Acted | None = None
    """In this round of betting."""

    def pay(self, chips: int) -> None:
        self.stack -= chips
        self.bet += chips
        self.put_in += chips


class Table(State):
    options: Options
    players: list[Player] = []
    """In the order of their chairs."""
    chips: int = 0
    """All that were bought, less all that were cashed."""
    hands: int = 0
    button: int = CHAIRS - 1
    """The chair that has the button."""
    big_blind_chair: int = 0
    """Where the last big blind was posted."""

    dealt_in: list[Player] = []
    """Clockwise, ending at the button. Whoever folds and leaves is here until the next deal."""
    deck: list[Card] = []
    board: list[Card] = []
    largest_raise: int = 0
    """In this round of betting."""
    to_act: int | None = None
    face_up: bool = False
    wins: list[Won] = []
    """Empty until the hand is over."""

    imagined_by: int | None = None
    price: float | None = None
    """These two are set only in a bot's copy of the table. See `lookahead`."""

    def player(self, seat: int) -> Player:
        return next(player for player in self.players if player.seat == seat)

    @property
    def live(self) -> list[Player]:
        """Those who have not folded."""
        return [player for player in self.dealt_in if player.cards]

    @property
    def with_chips(self) -> list[Player]:
        """Those who have not folded, and are not all in."""
        return [player for player in self.dealt_in if player.cards and player.stack]

    @property
    def high_bet(self) -> int:
        return max((player.bet for player in self.dealt_in), default=0)

    @property
    def pot(self) -> int:
        """With the bets of this round."""
        return sum(player.put_in for player in self.dealt_in)

    def in_hand(self, player: Player) -> bool:
        return bool(player.cards) and not self.wins

    def may_yet_act(self, player: Player) -> bool:
        """Whether a player in the hand could be asked to act again before the showdown."""
        return player.stack > 0 and (len(self.with_chips) > 1 or self.to_call(player) > 0)

    def to_call(self, player: Player) -> int:
        return min(self.high_bet - player.bet, player.stack)


def nothing_is_made_or_lost(table: Table) -> bool:
    cards = table.deck + table.board + [card for player in table.live for card in player.cards]
    return (
        sum(player.stack for player in table.players) + table.pot == table.chips
        and all(player.stack >= 0 for player in table.players)
        and len(cards) == len(set(cards))
    )
