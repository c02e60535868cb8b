"""What Splendor tells bots that search: how to imagine the unseen, and who is ahead."""

from math import exp
from random import Random

from parlour import Rng
from parlour.games.splendor.pieces import (
    CARDS,
    COSTS,
    DECKS,
    MOST_TOKENS,
    NEEDS,
    NOBLES,
    POINTS_TO_END,
    TIERS,
)
from parlour.games.splendor.table import Held, Player, Table

# What things are worth, in points. The figures were tuned by self-play. Of a pair, the first holds
# at the start, and gives way to the second as the leader nears 15 points.
BONUS = 2.15, 0.15
TOKEN = 0.25, 0.48
NEW_BONUS = 1.8
"""The worth of the bonus on a card that is yet to be bought. It falls to nothing by the end."""
RESERVED = -0.25
TURN = 0.7
"""The worth of having yet to move in this round."""

# The shares that count of a card or a noble that is not yet won.
NEXT_CARD = 0.27, 0.48
LATER_CARDS = 0.22, 0.12, 0.12
OWN_CARD = 1.16
"""This multiplies the worth of a reserved card, since nobody else can take it."""
NEAR_CARD = 0.68
"""This multiplies a card's worth once for each token that is lacking."""
ANY_CARD, CHEAP_CARD = 0.17, 0.81
"""Every card for sale counts a little, and less for each token that bonuses leave to be paid."""
NOBLE, NEAR_NOBLE = 0.75, 0.33

SPREAD = 2.5
"""A lead of this many points makes the odds e to 1."""
LAST_ROUND_SPREAD = 0.5


def reshuffle_unseen(table: Table, seat: int, rng: Rng) -> None:
    """Deals the decks and others' blind reserves anew, from the cards that `seat` has not seen."""
    seen: set[int | None] = set(table.face_up)
    for player in table.players:
        seen.update(player.cards, player.reserve_seen_by(seat))
    dice = Random(rng.randrange(1 << 64))  # Quicker than `rng`, and an imagined deck is no secret.
    unseen = [[card for card in DECKS[tier] if card not in seen] for tier in TIERS]
    for deck in unseen:
        dice.shuffle(deck)
    for player in table.players:
        player.reserved = tuple(
            held if held.card in seen else Held(unseen[CARDS[held.card].tier - 1].pop(), blind=True)
            for held in player.reserved
        )
    table.decks = [tuple(new[: len(old)]) for new, old in zip(unseen, table.decks, strict=True)]


def chances(table: Table, seat: int) -> float:
    """Returns a rough guess at the seat's chance of winning."""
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
    """Returns a player's points in the last round, with the best card that they can still buy."""
    for_sale = table.for_sale_to(player) if has_a_turn else []
    gains = [CARDS[card].points for card in player.affordable(for_sale)]
    return player.points + max(gains, default=0) - len(player.cards) / len(CARDS)


def _prospects(table: Table, player: Player, to_go: float) -> float:
    bonuses, tokens = player.bonuses, player.tokens
    worth = _by_now(BONUS, to_go) * len(player.cards) + RESERVED * len(player.reserved)
    worth += _by_now(TOKEN, to_go) * min(player.token_count, MOST_TOKENS)
    for noble in table.nobles:
        lacking = sum([need - bonuses[c] for c, need in NEEDS[noble] if need > bonuses[c]])
        worth += NOBLES[noble].points * NOBLE * NEAR_NOBLE**lacking

    next_cards, new_bonus, gold = [], NEW_BONUS * to_go, tokens["gold"]
    for card in table.for_sale_to(player):
        due, short, points = 0, -gold, CARDS[card].points
        for color, cost in COSTS[card]:
            if (cost := cost - bonuses[color]) > 0:
                due += cost
                if cost > tokens[color]:
                    short += cost - tokens[color]
        worth += ANY_CARD * points * CHEAP_CARD**due
        next_cards.append((points + new_bonus) * (NEAR_CARD**short if short > 0 else 1))
    for place in range(len(player.reserved)):
        next_cards[-1 - place] *= OWN_CARD
    next_cards.sort(reverse=True)
    shares: tuple[float, ...] = _by_now(NEXT_CARD, to_go), *LATER_CARDS
    return worth + sum([share * card for share, card in zip(shares, next_cards, strict=False)])


def _by_now(pair: tuple[float, float], to_go: float) -> float:
    return pair[0] * to_go + pair[1] * (1 - to_go)
