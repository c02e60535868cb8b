"""What a seat sees: everything but the deck and the others' cards."""

from .blinds import hands_to_wait
from .cards import kind_of
from .dealer import pots
from .seating import CHAIR_IS_KEPT
from .table import Player, Table


def view(table: Table, seat: int | None) -> dict[str, object]:
    # Someone who left while all in has been paid by now, but their hand is part of the showdown.
    gone = [player for player in table.live if table.face_up and player not in table.players]
    return {
        "hand": table.hands,
        "buy_in": table.options.buy_in,
        "big_blind": table.options.big_blind,
        "players": [seen(table, player, player.seat == seat) for player in table.players],
        "left_at_showdown": [seen(table, player, False) for player in gone],
        "board": table.board,
        "pot": table.pot,
        "pots": [chips for chips, _ in pots(table)],
        "to_act": table.to_act,
        "wins": table.wins,
    }


def seen(table: Table, player: Player, is_own: bool) -> dict[str, object]:
    is_shown = bool(player.cards) and (is_own or table.face_up)
    return {
        "seat": player.seat,
        "chair": player.chair,
        "stack": player.stack,
        "bet": player.bet,
        "to_call": table.to_call(player) if table.in_hand(player) else 0,
        "cards": player.cards if is_shown else [None] * len(player.cards),
        "holding": kind_of(player.cards + table.board) if is_shown and table.board else None,
        "button": player in table.dealt_in[-1:],
        "dealt_in": player in table.dealt_in,
        "last": player.last and player.last.did,
        "out_until": player.out_since and player.out_since + CHAIR_IS_KEPT,
        "leaving": player.leaving,
        "may_yet_act": table.in_hand(player) and table.may_yet_act(player),
        "hands_to_wait": hands_to_wait(table, player),
    }
