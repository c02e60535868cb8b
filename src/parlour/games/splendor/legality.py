"""Which moves are allowed, and why the others are not."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, compress
from operator import itemgetter
from typing import Any

from parlour import Text, Verdict
from parlour.games.splendor.moves import (
    Action,
    Buy,
    Discard,
    Pass,
    Reserve,
    ReserveTop,
    TakeThree,
    TakeTwo,
)
from parlour.games.splendor.pieces import (
    CARDS,
    COLORS,
    MOST_RESERVED,
    MOST_TOKENS,
    PILE_TO_TAKE_TWO,
    TIERS,
    TOKENS,
    Color,
    Token,
)
from parlour.games.splendor.table import Player, Table

# Moves are frozen, so bots that list them a million times can be handed the same ones.
_BUY = {card: Buy(card) for card in CARDS}
_RESERVE = {card: Reserve(card) for card in CARDS}
_TAKE_TWO = [TakeTwo(color) for color in COLORS]
_RESERVE_TOP = [ReserveTop(tier) for tier in TIERS]
_piles_in = itemgetter(*COLORS)

_RESERVE_FULL = "reserve_full", Text("You already hold {n} reserved cards.", n=MOST_RESERVED)
_NAMES: dict[Token, Text] = {
    "white": Text("white"),
    "blue": Text("blue"),
    "green": Text("green"),
    "red": Text("red"),
    "black": Text("black"),
    "gold": Text("gold"),
}


def actions(table: Table, player: Player) -> list[Action]:
    moves: list[Action] = [_BUY[card] for card in player.affordable(table.for_sale_to(player))]
    moves += _ways_to_take(_piles_in(table.bank))
    if len(player.reserved) < MOST_RESERVED:
        moves += [_RESERVE[card] for card in table.face_up]
        moves += compress(_RESERVE_TOP, table.decks)
    return moves or [Pass()]


@lru_cache(maxsize=2048)
def _ways_to_take(piles: tuple[int, ...]) -> tuple[TakeThree | TakeTwo, ...]:
    twos = [move for move, pile in zip(_TAKE_TWO, piles, strict=True) if pile >= PILE_TO_TAKE_TWO]
    return *_ways_to_take_three(tuple(compress(COLORS, piles))), *twos


@cache
def _ways_to_take_three(left: tuple[Color, ...]) -> tuple[TakeThree, ...]:
    return tuple(TakeThree(colors) for colors in combinations(left, min(3, len(left))) if colors)


def _judge_take_three(table: Table, player: Player, move: TakeThree) -> Verdict:
    colors, bank = move.colors, table.bank
    for color in colors:
        if not bank[color]:
            return "pile_empty", Text("There are no {colour} tokens left.", colour=_NAMES[color])
    taken = len(colors)
    if len({*colors}) < taken:
        return "same_color", Text("The tokens must be of different colours.")
    if taken == 3 or 0 < taken == len([color for color in COLORS if bank[color]]) < 3:
        return True
    return "not_three", Text("Take three colours, or all that are left when there are fewer.")


def _judge_take_two(table: Table, player: Player, move: TakeTwo) -> Verdict:
    if table.bank[move.color] < PILE_TO_TAKE_TWO:
        return "pile_too_small", Text(
            "Taking two needs a pile of at least {n}.", n=PILE_TO_TAKE_TWO
        )
    return True


def _judge_reserve(table: Table, player: Player, move: Reserve) -> Verdict:
    if not table.is_face_up(move.card):
        return "no_such_card", Text("That card is not face up.")
    return len(player.reserved) < MOST_RESERVED or _RESERVE_FULL


def _judge_reserve_top(table: Table, player: Player, move: ReserveTop) -> Verdict:
    if move.tier not in TIERS:
        return "no_such_deck", Text("The tiers are 1, 2 and 3.")
    if not table.decks[move.tier - 1]:
        return "deck_empty", Text("The tier {tier} deck is empty.", tier=move.tier)
    return len(player.reserved) < MOST_RESERVED or _RESERVE_FULL


def _judge_buy(table: Table, player: Player, move: Buy) -> Verdict:
    # One answer wherever else the card may be, or a refusal would say where it is hidden.
    if not table.is_face_up(move.card) and all(held.card != move.card for held in player.reserved):
        return "no_such_card", Text("That card is neither face up nor in your reserve.")
    spare_gold = player.tokens["gold"] - player.gold_needed(move.card)
    if spare_gold < 0:
        return "cannot_afford", Text.plural(
            "You are {n} token short of that card.",
            "You are {n} tokens short of that card.",
            -spare_gold,
        )
    if len(move.gold_for) > spare_gold:
        return "not_enough_gold", Text("You have too little gold to keep those tokens.")
    if move.gold_for and Counter[Token](move.gold_for) - Counter(player.payment(move.card)):
        return "not_in_price", Text("Gold can stand in only for tokens that you would have paid.")
    return True


def _judge_pass(table: Table, player: Player, move: Pass) -> Verdict:
    if move not in actions(table, player):
        return "must_act", Text("Pass only when nothing else is allowed.")
    return True


JUDGES: dict[type[Action], Callable[[Table, Player, Any], Verdict]] = {
    TakeThree: _judge_take_three,
    TakeTwo: _judge_take_two,
    Reserve: _judge_reserve,
    ReserveTop: _judge_reserve_top,
    Buy: _judge_buy,
    Pass: _judge_pass,
}


def discards(player: Player) -> tuple[Discard, ...]:
    excess = player.token_count - MOST_TOKENS
    return _ways_to_discard(tuple([min(player.tokens[each], excess) for each in TOKENS]), excess)


@cache
def _ways_to_discard(counts: tuple[int, ...], excess: int) -> tuple[Discard, ...]:
    hand = [token for token, count in zip(TOKENS, counts, strict=True) for _ in range(count)]
    return tuple(map(Discard, dict.fromkeys(combinations(hand, excess))))


def judge_discard(player: Player, move: Discard) -> Verdict:
    excess = player.token_count - MOST_TOKENS
    if len(move.tokens) != excess:
        return "not_ten", Text.plural(
            "Give back {n} token, to keep exactly {most}.",
            "Give back {n} tokens, to keep exactly {most}.",
            excess,
            most=MOST_TOKENS,
        )
    for token in move.tokens:
        if move.tokens.count(token) > player.tokens[token]:
            return "not_held", Text(
                "You do not have that many {colour} tokens.", colour=_NAMES[token]
            )
    return True
