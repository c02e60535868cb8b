"""Coming and going: sitting down, buying chips, sitting out and cashing out."""

from datetime import timedelta

from parlour import Deal, Result, Verdict

from .betting import give_up
from .events import Seated
from .moves import Rebuy, SitIn, SitOut
from .table import CHAIRS, Options, Player, Table

MOST_TIMEOUTS = 2
"""After so many in a row, a player is sat out."""
CHAIR_IS_KEPT = timedelta(minutes=5)
"""Whoever sits out for longer is cashed out."""

Request = Rebuy | SitOut | SitIn


def open_table(deal: Deal[Options]) -> Table:
    """Seat 0 has the first button. The big blind starts one chair short of its first player."""
    options, chair = deal.options, 0 if deal.seats == 2 else 1
    players = [Player(seat, seat, options.buy_in) for seat in range(deal.seats)]
    return Table(options, players, chips=options.buy_in * deal.seats, big_blind_chair=chair)


def sit_down(table: Table, seat: int) -> None:
    """A newcomer takes the first free chair, and waits there for the big blind."""
    chair = min(set(range(CHAIRS)) - {player.chair for player in table.players})
    table.players.insert(chair, Player(seat, chair, table.options.buy_in, owes_blind=True))
    table.chips += table.options.buy_in
    table.emit(Seated(seat, "sat down with", table.options.buy_in))


def get_up(table: Table, seat: int) -> None:
    """A player folds and is paid at once. A hand that needs no more from them is played out."""
    player = table.player(seat)
    player.leaving = True
    if table.in_hand(player) and table.may_yet_act(player):
        give_up(table, player)
    if not table.in_hand(player):
        cash_out(table, player)


def cash_out(table: Table, player: Player) -> None:
    table.players.remove(player)
    table.chips -= player.stack
    table.emit(Seated(player.seat, "left with", player.stack))
    table.cash_out(player.seat, player.stack)


def sit_out(table: Table, player: Player) -> None:
    if player.out_since is None:
        player.out_since = table.now
        table.emit(Seated(player.seat, "sat out"))


def is_short(table: Table, player: Player) -> bool:
    return player.stack < table.options.big_blind


def ready(table: Table) -> list[Player]:
    return [each for each in table.players if not each.out_since and not is_short(table, each)]


def sitting_out(table: Table) -> list[Player]:
    return [player for player in table.players if player.out_since]


def time_left(table: Table, player: Player) -> timedelta:
    """Until they lose their chair, if they sit out."""
    return (player.out_since or table.now) + CHAIR_IS_KEPT - table.now


def judge_request(table: Table, seat: int, request: Request) -> Verdict:
    player = table.player(seat)
    match request:
        case _ if player.leaving:
            return "leaving", "You are leaving the table."
        case Rebuy() if table.in_hand(player):
            return "in_hand", "You can buy chips once you are out of this hand."
        case Rebuy() if player.stack >= table.options.buy_in:
            return "full_stack", "You already have the buy-in or more."
        case SitOut() if player.out_since:
            return "sitting_out", "You are already sitting out."
        case SitIn() if not player.out_since:
            return "sitting_in", "You are not sitting out."
        case SitIn() if is_short(table, player) and not table.in_hand(player):
            return "short", "You need a big blind to be dealt in. Buy more chips."
    return None


def requests(table: Table, seat: int) -> list[Request]:
    """None is listed on a seat's own turn, so that a bot does not take one for a play."""
    return [] if seat == table.to_act else [Rebuy(), SitOut(), SitIn()]


def grant(table: Table, seat: int, request: Request) -> None:
    player = table.player(seat)
    match request:
        case Rebuy():
            chips = table.options.buy_in - player.stack
            table.raise_stake(seat, chips)
            table.chips += chips
            player.stack += chips
            table.emit(Seated(seat, "bought", chips))
        case SitOut():
            sit_out(table, player)
        case SitIn():
            player.out_since, player.timeouts = None, 0
            table.emit(Seated(seat, "came back"))


def break_up(table: Table, seat: int) -> Result:
    """If the match must end at once, the hand is void and everyone keeps their own chips."""
    payouts = {player.seat: player.stack + player.put_in for player in table.players}
    if left_in_the_pot := table.chips - sum(payouts.values()):
        share, odd = divmod(left_in_the_pot, len(table.live))
        for player in table.live:
            payouts[player.seat] += share + odd * (player is table.live[0])
    return Result(payouts=payouts)
