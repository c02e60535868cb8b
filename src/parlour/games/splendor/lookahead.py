"""What Splendor tells bots that search: how to imagine the unseen, and who is ahead."""

from math import exp

from parlour import Rng
from parlour.games.splendor.pieces import CARDS, DECKS, MOST_TOKENS, NOBLES, POINTS_TO_END, TIERS
from parlour.games.splendor.table import Held, Player, Table

# What things are worth, in points. The figures were tuned by play.
BONUS = 1.5
"""At the start. It falls to nothing as the leader nears 15 points."""
TOKEN = 0.2
GOLD = 0.27
RESERVED = -0.3
TURN = 0.7
"""For a seat that has yet to move in this round."""

# The shares that count of a card or a noble that is not yet won.
NEXT_CARD = 0.27
LATER_CARD = 0.12
NEAR_CARD = 0.7
"""Multiplies a card's worth once for each token that is lacking."""
NEAR_NOBLE = 0.55

SPREAD = 2.5
"""A lead of this many points makes the odds e to 1."""
LAST_ROUND_SPREAD = 0.5


def reshuffle_unseen(table: Table, seat: int, rng: Rng) -> None:
    """Deals the decks and others' blind reserves anew, from the cards that `seat` has not seen."""
    seen: set[int | None] = set(table.face_up)
    for player in table.players:
        seen.update(player.cards, player.reserve_seen_by(seat))
    unseen = [rng.shuffled([card for card in DECKS[tier] if card not in seen]) for tier in TIERS]
    for player in table.players:
        player.reserved = tuple(
            held if held.card in seen else Held(unseen[CARDS[held.card].tier - 1].pop(), blind=True)
            for held in player.reserved
        )
    table.decks = [tuple(new[: len(old)]) for new, old in zip(unseen, table.decks, strict=True)]


def chances(table: Table, seat: int) -> float:
    """A rough guess at the seat's chance of winning."""
    to_go = max(0.0, 1 - max(player.points for player in table.players) / POINTS_TO_END)
    moved_last = table.log[-1].seat if table.log else -1
    if to_go:
        worths = [
            (player.points + _prospects(table, player, to_go) + TURN * (player.seat > moved_last))
            / SPREAD
            for player in table.players
        ]
    else:
        worths = [
            _final_score(table, player, player.seat > moved_last) / LAST_ROUND_SPREAD
            for player in table.players
        ]
    return 1 / sum(exp(worth - worths[seat]) for worth in worths)


def _final_score(table: Table, player: Player, has_a_turn: bool) -> float:
    """In the last round, all that counts is what can still be bought."""
    for_sale = table.for_sale_to(player) if has_a_turn else []
    gains = [CARDS[card].points for card in player.affordable(for_sale)]
    return player.points + max(gains, default=0) - len(player.cards) / len(CARDS)


def _prospects(table: Table, player: Player, to_go: float) -> float:
    bonus, gold = BONUS * to_go, player.tokens["gold"]
    worth = bonus * len(player.cards) + RESERVED * len(player.reserved)
    worth += TOKEN * (min(player.token_count, MOST_TOKENS) - gold) + GOLD * gold
    for noble in table.nobles:
        worth += NOBLES[noble].points * NEAR_NOBLE ** (1 + _bonuses_lacking(player, noble))
    next_cards = sorted(
        (CARDS[card].points + bonus) * NEAR_CARD ** max(0, player.gold_needed(card) - gold)
        for card in table.for_sale_to(player)
    )
    return worth + NEXT_CARD * sum(next_cards[-1:]) + LATER_CARD * sum(next_cards[-4:-1])


def _bonuses_lacking(player: Player, noble: int) -> int:
    needs = NOBLES[noble].needs
    return sum([max(0, needs[color] - player.bonuses[color]) for color in needs])
