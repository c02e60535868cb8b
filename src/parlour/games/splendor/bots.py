"""Splendor's bots at three strengths, and the rule of thumb that guides their search."""

from parlour import Move, Rng
from parlour.bots import Search
from parlour.games.splendor.lookahead import NEAR_CARD
from parlour.games.splendor.moves import Buy, Discard, Reserve, TakeThree, TakeTwo
from parlour.games.splendor.pieces import CARDS, COLORS, COSTS, MOST_TOKENS, Token
from parlour.games.splendor.table import Player, Table

BOTS = {
    "easy": Search(iterations=1),  # It tries the rule of thumb's move, and no other.
    "normal": Search(iterations=30),
    "hard": Search(timed=True),
}


def at_a_glance(table: Table, seat: int, legal: list[Move], rng: Rng) -> Move:
    """Buys points cheaply, or else works towards the good cards that are nearest."""
    player = table.players[seat]
    appeal = {
        card: ((CARDS[card].points + 1) * NEAR_CARD ** player.gold_needed(card)) ** 2
        for card in table.for_sale_to(player)
    }
    wanted, room = _wanted_tokens(player, appeal), MOST_TOKENS - player.token_count

    def liking(move: Move) -> float:
        match move:
            case Reserve(card):
                return appeal[card] * (0.5 if table.bank["gold"] else 0.25)
            case TakeThree(colors):
                return (
                    sum([wanted[color] + 0.1 for color in colors]) - max(len(colors) - room, 0) / 4
                )
            case TakeTwo(color):
                return 1.5 * wanted[color] + 0.1 - max(2 - room, 0) / 4
            case Buy(card):
                return 1.5 + CARDS[card].points - len(player.payment(card)) / 4
            case Discard(tokens):
                return -sum([wanted[token] for token in tokens])
        return -1

    return max(legal, key=liking)


def _wanted_tokens(player: Player, appeal: dict[int, float]) -> dict[Token, float]:
    """Returns each colour's share of what the appealing cards lack."""
    wanted: dict[Token, float] = dict.fromkeys(COLORS, 0.0)
    giving_back = player.token_count > MOST_TOKENS  # Then having just enough is a need too.
    for card, weight in appeal.items():
        for color, cost in COSTS[card]:
            if cost + giving_back > player.bonuses[color] + player.tokens[color]:
                wanted[color] += weight
    total = sum(wanted.values()) or 1
    return {color: weight / total for color, weight in wanted.items()} | {"gold": 1}
