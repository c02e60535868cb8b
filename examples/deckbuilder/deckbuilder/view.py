"""What a seat sees: all but the others' hands and the order of the decks."""

from collections import Counter

from .cards import ACTS, Heckler, Stagehand
from .table import ACTS_A_NIGHT, FANS_TO_END, LAST_NIGHT, POSTER_COST, Card, Player, Table, names

HOW_TO_PLAY = (
    f"Stage up to {ACTS_A_NIGHT} acts. Pass the hat: each card left in hand brings a coin, but for "
    f"Hecklers. Hire acts from the market. Every {POSTER_COST} coins left over win a fan. "
    f"The most fans win, after the night on which someone has {FANS_TO_END}."
)


def view(table: Table, seat: int | None) -> dict[str, object]:
    mine = {} if seat is None else private(table.players[seat])
    return {
        "night": f"{table.night} of at most {LAST_NIGHT}",
        **mine,
        "market": [face(card) for card in table.market],
        "players": [public(player) for player in table.players],
        "hecklers_left": len(table.hecklers),
        "how_to_play": HOW_TO_PLAY,
        "every_card": [face(card) for card in (Stagehand(), Heckler(), *ACTS)],
    }


def face(card: Card) -> dict[str, object]:
    return {"name": card.name, "cost": card.cost, "text": card.text}


def tally(cards: list[Card]) -> str:
    return ", ".join(f"{count} {name}" for name, count in Counter(names(cards)).items())


def private(player: Player) -> dict[str, object]:
    hand = sorted(player.hand, key=lambda card: (-card.cost, card.name))
    return {
        "your_hand": [{"name": card.name, "text": card.text} for card in hand],
        "left_in_your_deck": tally(player.deck.face_down),
    }


def public(player: Player) -> dict[str, object]:
    return {
        "seat": player.seat,
        "fans": player.fans,
        "coins": player.coins,
        "on_stage": [card.name for card in player.stage],
        "in_hand": len(player.hand),
        "owns": tally(player.cards),
    }
