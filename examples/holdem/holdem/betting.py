"""Who must act, what they may do, and what it does."""

from parlour import Verdict, between

from .events import Acted
from .moves import Action, Call, Check, Fold, Raise, TimeOut
from .table import Player, Table


def must_act(table: Table, player: Player) -> bool:
    """Everyone answers a bet, and has one turn if anyone is left to bet against."""
    if not (player.cards and player.stack) or len(table.live) == 1:
        return False
    has_acted = player.last is not None and player.last.did != "posted"
    return table.to_call(player) > 0 or (not has_acted and len(table.with_chips) > 1)


def why_no_raise(table: Table, player: Player) -> str | None:
    high = table.high_bet
    if player.bet + player.stack <= high:
        return "You have only enough to call."
    if all(other.bet + other.stack <= high for other in table.live if other is not player):
        return "Nobody has chips left to call a raise."
    if table.to_call(player) < table.largest_raise:
        return "An all-in of less than a full raise does not reopen the betting."
    return None


def raise_limits(table: Table, player: Player) -> tuple[int, int]:
    """A raise is at least the big blind, and the largest raise so far, unless it is all in."""
    all_in = player.bet + player.stack
    return min(table.high_bet + max(table.largest_raise, table.options.big_blind), all_in), all_in


def actions(table: Table, player: Player) -> list[Action]:
    offered: list[Action] = [Fold(), Call()] if table.to_call(player) else [Check()]
    if not why_no_raise(table, player):
        offered.append(Raise(to=between(*raise_limits(table, player))))
    return offered


def judge(table: Table, player: Player, action: Action) -> Verdict:
    owed = table.to_call(player)
    match action:
        case Check() if owed:
            return "must_call", f"It is {owed:,} to call."
        case Call() | Fold() if not owed:
            return "no_bet", "There is no bet to answer, so you can check."
        case Raise() if why := why_no_raise(table, player):
            return "cannot_raise", why
    return None


def post(table: Table, player: Player, blind: int) -> None:
    player.pay(blind)
    announce(table, player, Acted(player.seat, "posted", blind, not player.stack))


def act(table: Table, player: Player, action: Action) -> None:
    owed, high = table.to_call(player), table.high_bet
    if isinstance(action, TimeOut):
        action = Fold() if owed else Check()
    match action:
        case Fold():
            player.cards = []
            acted = Acted(player.seat, "folded")
        case Check():
            acted = Acted(player.seat, "checked")
        case Call():
            player.pay(owed)
            acted = Acted(player.seat, "called", owed, not player.stack)
        case Raise(to):
            player.pay(to - player.bet)
            table.largest_raise = max(table.largest_raise, to - high)
            acted = Acted(player.seat, "raised to" if high else "bet", to, not player.stack)
    announce(table, player, acted)


def give_up(table: Table, player: Player) -> None:
    """A fold, in turn or out of it. The player's bet stands, as far as anyone could call it."""
    others = [each for each in table.dealt_in if each is not player]
    most_called = max(each.bet + (each.stack if each.cards else 0) for each in others)
    player.pay(min(most_called - player.bet, 0))
    act(table, player, Fold())


def announce(table: Table, player: Player, acted: Acted) -> None:
    player.last = acted
    table.emit(acted)


def gather_bets(table: Table) -> None:
    """Whatever nobody called goes back, unless its owner has given up their hand."""
    *_, second, highest = sorted(table.dealt_in, key=lambda player: player.bet)
    if highest.cards:
        highest.pay(second.bet - highest.bet)
    for player in table.dealt_in:
        player.bet, player.last = 0, None
    table.largest_raise = 0
