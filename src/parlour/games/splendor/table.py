"""Where the pieces lie, and how they move. Whether they may is for `legality` to say."""

from collections.abc import Iterable

from msgspec import Struct

from parlour import State
from parlour.games.splendor.moves import Bought, Discarded, Drew, News, Reserved, Took, Visited
from parlour.games.splendor.pieces import CARDS, COSTS, NEEDS, NOBLES, Color, Token

LOG_LENGTH = 12


class Held(Struct, frozen=True):
    """A `Held` is a card that a player has reserved."""

    card: int
    blind: bool
    """Whether it came from the top of a deck, so that only its holder knows it."""


class Player(Struct):
    """A `Player` is all that one seat holds."""

    seat: int
    tokens: dict[Token, int]
    bonuses: dict[Color, int]
    points: int = 0
    cards: tuple[int, ...] = ()
    nobles: tuple[int, ...] = ()
    reserved: tuple[Held, ...] = ()

    @property
    def token_count(self) -> int:
        return sum(self.tokens.values())

    def reserve_seen_by(self, seat: int | None) -> list[int | None]:
        return [None if held.blind and seat != self.seat else held.card for held in self.reserved]

    def gold_needed(self, card: int) -> int:
        """Returns what is left of a card's cost, after bonuses and coloured tokens."""
        bonuses, tokens, needed = self.bonuses, self.tokens, 0
        for color, cost in COSTS[card]:
            if (lacking := cost - bonuses[color] - tokens[color]) > 0:
                needed += lacking
        return needed

    def affordable(self, cards: Iterable[int]) -> list[int]:
        """Returns the cards for which the player has the `gold_needed`. Bots ask at every move."""
        bonuses, tokens, all_gold, found = self.bonuses, self.tokens, self.tokens["gold"], []
        for card in cards:
            gold = all_gold
            for color, cost in COSTS[card]:
                lacking = cost - bonuses[color] - tokens[color]
                if lacking > gold:
                    break
                if lacking > 0:
                    gold -= lacking
            else:
                found.append(card)
        return found

    def payment(self, card: int) -> list[Token]:
        """Returns the tokens that would pay for a card: colours first, and then gold."""
        tokens: list[Token] = []
        gold = 0
        for color, cost in CARDS[card].cost.items():
            due, held = cost - self.bonuses[color], self.tokens[color]
            if due > held:
                due, gold = held, gold + due - held
            if due > 0:
                tokens += [color] * due
        tokens += ["gold"] * gold
        return tokens

    def attracts(self, noble: int) -> bool:
        for color, need in NEEDS[noble]:  # noqa: SIM110 (all() is slower)
            if self.bonuses[color] < need:
                return False
        return True


class Table(State):
    """The `Table` is the state of one match."""

    players: list[Player]
    bank: dict[Token, int]
    rows: list[list[int | None]]
    """The face-up cards, tier 1 first."""
    decks: list[tuple[int, ...]]
    """The face-down cards of each tier, in the order in which they will be drawn."""
    nobles: tuple[int, ...]
    round: int = 0
    log: tuple[News, ...] = ()

    @property
    def face_up(self) -> list[int]:
        first, second, third = self.rows
        return [card for card in first + second + third if card is not None]

    def for_sale_to(self, player: Player) -> list[int]:
        cards = self.face_up
        for held in player.reserved:
            cards.append(held.card)
        return cards

    def is_face_up(self, card: int) -> bool:
        return card in CARDS and card in self.rows[CARDS[card].tier - 1]

    def take(self, player: Player, tokens: tuple[Token, ...]) -> None:
        _hand_over(tokens, self.bank, player.tokens)
        self.announce(Took(player.seat, tokens))

    def discard(self, player: Player, tokens: tuple[Token, ...]) -> None:
        _hand_over(tokens, player.tokens, self.bank)
        self.announce(Discarded(player.seat, tokens))

    def reserve(self, player: Player, card: int) -> None:
        self._replace(card)
        player.reserved += (Held(card, blind=False),)
        self.announce(Reserved(player.seat, CARDS[card].tier, card, self._give_gold(player)))

    def reserve_top(self, player: Player, tier: int) -> None:
        card = self._draw(tier)
        player.reserved += (Held(card, blind=True),)
        self.announce(Reserved(player.seat, tier, None, self._give_gold(player)))
        self.emit(Drew(player.seat, card), to=player.seat)

    def buy(self, player: Player, card: int, gold_for: tuple[Color, ...]) -> None:
        paid = player.payment(card)
        for color in gold_for:
            paid.remove(color)
            paid.append("gold")
        _hand_over(paid, player.tokens, self.bank)
        if self.is_face_up(card):
            self._replace(card)
        else:
            player.reserved = tuple(held for held in player.reserved if held.card != card)
        player.cards += (card,)
        player.bonuses[CARDS[card].bonus] += 1
        player.points += CARDS[card].points
        self.announce(Bought(player.seat, card, tuple(paid)))

    def visit(self, player: Player, noble: int) -> None:
        self.nobles = tuple(each for each in self.nobles if each != noble)
        player.nobles += (noble,)
        player.points += NOBLES[noble].points
        self.announce(Visited(player.seat, noble))

    def announce(self, news: News) -> None:
        self.log = (*self.log, news)[-LOG_LENGTH:]
        self.emit(news)

    def _give_gold(self, player: Player) -> bool:
        if any_left := self.bank["gold"] > 0:
            _hand_over(["gold"], self.bank, player.tokens)
        return any_left

    def _draw(self, tier: int) -> int:
        self.no_undo()  # The card has been seen.
        deck = self.decks[tier - 1]
        self.decks[tier - 1] = deck[1:]
        return deck[0]

    def _replace(self, card: int) -> None:
        tier = CARDS[card].tier
        row = self.rows[tier - 1]
        row[row.index(card)] = self._draw(tier) if self.decks[tier - 1] else None


def _hand_over(tokens: Iterable[Token], giver: dict[Token, int], taker: dict[Token, int]) -> None:
    for token in tokens:
        giver[token] -= 1
        taker[token] += 1
