"""Whose turn it is to post the blinds, and so who is dealt in and who has the button."""

from .seating import ready
from .table import CHAIRS, Player, Table


def chairs_along(table: Table, player: Player) -> int:
    """How far the player sits to the left of the last big blind, whose own chair counts as 0."""
    return (player.chair - table.big_blind_chair) % CHAIRS


def in_line(table: Table) -> list[Player]:
    """Those who are ready to play, in the order in which the big blind will reach them."""
    return sorted(ready(table), key=lambda player: chairs_along(table, player) or CHAIRS)


def next_to_play(table: Table) -> list[Player]:
    """The players of the next hand, clockwise from its big blind.

    Whoever owes a blind waits for it to come round, unless there would be no game without them.
    """
    line = in_line(table)
    players = line[:1] + [player for player in line[1:] if not player.owes_blind]
    return players if len(players) >= 2 else line[:2]


def hands_to_wait(table: Table, player: Player) -> int:
    """How many hands will be dealt without a player who is ready, if nobody comes or goes."""
    if not player.owes_blind or player not in ready(table) or player in next_to_play(table):
        return 0
    return in_line(table).index(player)


def move_on(table: Table, players: list[Player]) -> tuple[Player | None, Player]:
    """Moves the blinds and the button for a hand among `players`, as `next_to_play` gave them.

    It gives the small blind, if there is one, and the big blind.
    """
    big, *others = players

    # Whoever is not there to post either blind owes one.
    for player in table.players:
        if player not in players and chairs_along(table, player) < chairs_along(table, big):
            player.owes_blind = True
    big.owes_blind = False

    small: Player | None
    if len(others) == 1:
        # Heads up, the button posts the small blind.
        small = button = others[0]
    elif others[-1].chair == table.big_blind_chair:
        # The last big blind posts the small one, with the button on their right.
        small, button = others[-1], others[-2]
    else:
        # The last big blind has gone or sits out, and nobody posts in their place.
        small, button = None, others[-1]
    table.button, table.big_blind_chair = button.chair, big.chair
    return small, big
