"""What Splendor tells bots that search: how to imagine the unseen, and who is ahead."""

from math import exp

from parlour import Rng
from parlour.games.splendor.pieces import CARDS, DECKS, MOST_TOKENS, NOBLES, POINTS_TO_END, TIERS
from parlour.games.splendor.table import Held, Player, Table

# Each worth is in points. All but points themselves fade as the end comes near.
BONUS = 1.3
TOKEN = 0.2
GOLD = 0.3
RESERVED = -0.15
TURN = 0.7
NEXT_CARD = 0.4
SPREAD = 2.5
"""A lead of this many points makes the odds e to 1."""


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
    worths = [
        player.points + _prospects(table, player, to_go) + TURN * (player.seat > moved_last)
        for player in table.players
    ]
    return 1 / sum(exp((worth - worths[seat]) / SPREAD) for worth in worths)


def _prospects(table: Table, player: Player, to_go: float) -> float:
    bonus, gold = BONUS * to_go, player.tokens["gold"]
    worth = bonus * len(player.cards) + RESERVED * len(player.reserved)
    worth += TOKEN * (min(player.token_count, MOST_TOKENS) - gold) + GOLD * gold
    for noble in map(NOBLES.__getitem__, table.nobles):
        lacking = sum([max(0, need - player.bonuses[color]) for color, need in noble.needs.items()])
        worth += noble.points * 0.65 ** (lacking + 1)
    next_cards = [
        (CARDS[card].points + bonus) * 0.7 ** max(0, player.gold_needed(card) - gold)
        for card in table.face_up + [held.card for held in player.reserved]
    ]
    return worth + NEXT_CARD * max(next_cards, default=0)
