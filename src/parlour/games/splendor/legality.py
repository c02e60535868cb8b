"""Which moves are allowed, and why the others are not."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, compress
from operator import itemgetter
from typing import Any

from parlour import Verdict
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

_RESERVE_FULL = "reserve_full", f"You already hold {MOST_RESERVED} reserved cards."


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
            return "pile_empty", f"There are no {color} tokens left."
    taken = len(colors)
    if len({*colors}) < taken:
        return "same_color", "The tokens must be of different colours."
    if taken == 3 or 0 < taken == len([color for color in COLORS if bank[color]]) < 3:
        return True
    return "not_three", "Take three colours, or all that are left when there are fewer."


def _judge_take_two(table: Table, player: Player, move: TakeTwo) -> Verdict:
    if table.bank[move.color] < PILE_TO_TAKE_TWO:
        return "pile_too_small", f"Taking two needs a pile of at least {PILE_TO_TAKE_TWO}."
    return True


def _judge_reserve(table: Table, player: Player, move: Reserve) -> Verdict:
    if not table.is_face_up(move.card):
        return "no_such_card", "That card is not face up."
    return len(player.reserved) < MOST_RESERVED or _RESERVE_FULL


def _judge_reserve_top(table: Table, player: Player, move: ReserveTop) -> Verdict:
    if move.tier not in TIERS:
        return "no_such_deck", "The tiers are 1, 2 and 3."
    if not table.decks[move.tier - 1]:
        return "deck_empty", f"The tier {move.tier} deck is empty."
    return len(player.reserved) < MOST_RESERVED or _RESERVE_FULL


def _judge_buy(table: Table, player: Player, move: Buy) -> Verdict:
    # One answer wherever else the card may be, or a refusal would say where it is hidden.
    if not table.is_face_up(move.card) and all(held.card != move.card for held in player.reserved):
        return "no_such_card", "That card is neither face up nor in your reserve."
    spare_gold = player.tokens["gold"] - player.gold_needed(move.card)
    if spare_gold < 0:
        return "cannot_afford", f"You are {_tokens(-spare_gold)} short of that card."
    if len(move.gold_for) > spare_gold:
        return "not_enough_gold", "You have too little gold to keep those tokens."
    if move.gold_for and Counter[Token](move.gold_for) - Counter(player.payment(move.card)):
        return "not_in_price", "Gold can stand in only for tokens that you would have paid."
    return True


def _judge_pass(table: Table, player: Player, move: Pass) -> Verdict:
    return move in actions(table, player) or ("must_act", "Pass only when nothing else is allowed.")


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
        return "not_ten", f"Give back {_tokens(excess)}, to keep exactly {MOST_TOKENS}."
    for token in move.tokens:
        if move.tokens.count(token) > player.tokens[token]:
            return "not_held", f"You do not have that many {token} tokens."
    return True


def _tokens(count: int) -> str:
    return "1 token" if count == 1 else f"{count} tokens"
