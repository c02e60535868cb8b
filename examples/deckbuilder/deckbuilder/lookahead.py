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


def pace(player: Player) -> float:
    """A guess at the fans that an average hand wins, which takes a dear act for a good one."""
    worth = [card.tip / POSTER_COST + card.cost**2 / 12 for card in player.cards]
    return HAND_SIZE * sum(worth) / max(len(worth), HAND_SIZE)


def chances(table: Table, seat: int) -> float:
    """Compares the fans that each player is on course to end with."""
    soonest = min((FANS_TO_END - each.fans) / (pace(each) + 1) for each in table.players)
    nights = max(0, min(soonest, LAST_NIGHT - table.night))
    ends = [each.fans + each.coins / POSTER_COST + nights * pace(each) for each in table.players]
    return 1 / sum(exp((end - ends[seat]) / 5) for end in ends)
