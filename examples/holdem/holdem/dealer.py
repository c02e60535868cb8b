"""What the dealer does with the cards and the pots."""

from itertools import groupby

from .cards import PACK, kind_of, strength
from .events import Dealt, HandBegan, Showed, Won
from .table import CHAIRS, Player, Table


def clear(table: Table) -> None:
    for player in table.dealt_in:
        player.cards = []
    table.dealt_in, table.deck, table.board, table.wins, table.face_up = [], [], [], [], False


def deal(table: Table, players: list[Player]) -> None:
    """Each of the players gets two cards, starting on the button's left."""
    table.dealt_in = sorted(players, key=lambda each: (each.chair - table.button - 1) % CHAIRS)
    table.hands += 1
    table.deck = table.rng.shuffled(PACK)
    for player in table.dealt_in:
        player.cards = [table.deck.pop(), table.deck.pop()]
    table.emit(HandBegan(table.hands, table.dealt_in[-1].seat))


def lay_out(table: Table, street: str, count: int) -> None:
    cards = [table.deck.pop() for _ in range(count)]
    table.board += cards
    table.emit(Dealt(street, cards))


def turn_up(table: Table) -> None:
    if not table.face_up:
        table.face_up = True
        for player in table.live:
            table.emit(Showed(player.seat, player.cards))


def pots(table: Table) -> list[tuple[int, list[Player]]]:
    """The main pot and the side pots, each with those who can win it. Open bets are left out.

    A player who is all in can win from each opponent only as much as they put in themselves.
    But if all who put in more than that have folded, their chips go with the last pot.
    """
    paid = [player.put_in - player.bet for player in table.dealt_in]
    caps = sorted({player.put_in for player in table.live if not player.stack} | {table.pot})
    found: list[tuple[int, list[Player]]] = []
    below = 0
    for cap in caps:
        chips = sum(min(each, cap) - min(each, below) for each in paid)
        players = [each for each in table.live if each.stack or each.put_in > below]
        if chips and not players:
            more, players = found.pop()
            chips += more
        if chips:
            found.append((chips, players))
        below = cap
    return found


def award(table: Table) -> None:
    """Equal hands share. Odd chips go to the first of them on the button's left."""
    hands = {player.seat: player.cards + table.board for player in table.live}

    def winners_of(pot: tuple[int, list[Player]]) -> list[Player]:
        best = max(strength(hands[player.seat]) for player in pot[1])
        return [player for player in pot[1] if strength(hands[player.seat]) == best]

    # Pots that go to the same players are shared as one, which leaves fewer odd chips.
    for number, (winners, won) in enumerate(groupby(pots(table), winners_of)):
        share, odd = divmod(sum(chips for chips, _ in won), len(winners))
        for winner in winners:
            chips = share + odd * (winner is winners[0])
            holding = kind_of(hands[winner.seat]) if table.face_up else None
            winner.stack += chips
            table.wins.append(Won(winner.seat, chips, number, holding))
            table.emit(table.wins[-1])
    for player in table.dealt_in:
        player.put_in = 0
