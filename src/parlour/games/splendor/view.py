"""What a seat sees: all but the order of the decks, and others' blind reserves."""

from parlour.games.splendor.moves import Bought, Reserved
from parlour.games.splendor.pieces import CARDS, NOBLES
from parlour.games.splendor.table import Player, Table


def view(table: Table, seat: int | None) -> dict[str, object]:
    in_sight = [
        *table.face_up,
        *(card for player in table.players for card in player.reserve_seen_by(seat)),
        *(news.card for news in table.log if isinstance(news, Bought | Reserved)),
    ]
    prices = {}
    if seat is not None:
        buyer = table.players[seat]
        prices = {str(card): _price(buyer, card) for card in table.for_sale_to(buyer)}
    return {
        "round": table.round,
        "bank": table.bank,
        "table": table.rows,
        "deck_sizes": [len(deck) for deck in table.decks],
        "nobles": list(table.nobles),
        "players": [_holdings(player, seat) for player in table.players],
        "log": list(table.log),
        # So that neither a board nor a remote bot needs its own copy of the cards or the rules.
        "card_faces": {str(card): CARDS[card] for card in in_sight if card is not None},
        "noble_faces": {str(noble): NOBLES[noble] for noble in table.nobles},
        "prices": prices,
    }


def _holdings(player: Player, seat: int | None) -> dict[str, object]:
    return {
        "tokens": player.tokens,
        "bonuses": player.bonuses,
        "points": player.points,
        "cards": list(player.cards),
        "nobles": list(player.nobles),
        "reserved": [
            {"tier": CARDS[held.card].tier, "card": seen}
            for held, seen in zip(player.reserved, player.reserve_seen_by(seat), strict=True)
        ],
    }


def _price(buyer: Player, card: int) -> dict[str, object]:
    """Returns what the buyer would pay and lacks. It repeats `payment`, so as to take one pass."""
    bonuses, tokens = buyer.bonuses, buyer.tokens
    pay: list[str] = []
    lacking, gold = {}, 0
    for color, cost in CARDS[card].cost.items():
        due, held = cost - bonuses[color], tokens[color]
        if due > held:
            lacking[color] = due - held
            due, gold = held, gold + due - held
        pay += [color] * due
    short = max(0, gold - tokens["gold"])
    return {"pay": pay + ["gold"] * gold, "lacking": lacking, "short": short}
