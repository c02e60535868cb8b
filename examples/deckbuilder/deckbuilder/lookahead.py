"""What the `search` bot needs: what a seat cannot know, and who seems to be winning."""

from math import exp

from parlour import Rng

from .table import FANS_TO_END, HAND_SIZE, LAST_NIGHT, POSTER_COST, Card, Player, Table


def reshuffle_unseen(table: Table, seat: int, rng: Rng) -> None:
    def shuffled(cards: list[Card]) -> list[Card]:
        # Sorted first, so that the true order cannot steer the bot.
        return rng.shuffled(sorted(cards, key=lambda card: card.name))

    table.road.face_down = shuffled(table.road.face_down)
    for player in table.players:
        if player.seat == seat:
            player.deck.face_down = shuffled(player.deck.face_down)
        else:
            unseen, held = shuffled(player.hand + player.deck.face_down), len(player.hand)
            player.hand, player.deck.face_down = unseen[:held], unseen[held:]


def worth(card: Card) -> float:
    """A guess at the fans that a card wins when it is drawn: the dearer, the better."""
    return card.tip / POSTER_COST + card.cost / 3


def pace(player: Player) -> float:
    """The fans that an average hand wins."""
    cards = player.cards
    return HAND_SIZE * sum(map(worth, cards)) / max(len(cards), HAND_SIZE)


def still_to_win_tonight(table: Table, player: Player) -> float:
    """Without this a turn that is over would look better than one in hand, and bots would rush."""
    if player.seat == table.to_play:
        return player.coins / POSTER_COST + sum(map(worth, player.hand))
    return pace(player) if player.seat > table.to_play else 0


def chances(table: Table, seat: int) -> float:
    """Compares the fans that each player is on course to end with."""
    courses = [
        (each.fans + still_to_win_tonight(table, each), pace(each)) for each in table.players
    ]
    soonest = min((FANS_TO_END - fans) / (rate + 1) for fans, rate in courses)
    nights = max(0, min(soonest, LAST_NIGHT - table.night))
    ends = [fans + nights * rate for fans, rate in courses]
    return 1 / sum(exp((end - ends[seat]) / (4 + nights / 2)) for end in ends)
